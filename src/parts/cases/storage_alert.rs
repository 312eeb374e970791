//! Says that storage has refused a case.

use leptos::prelude::*;
use model::format::counted;
use state::cases::Library;
use widgets::status::Alert;

/// `action` is the way to an export, where the page has none of its own.
#[component]
pub fn UnsavedAlert(library: Library, #[prop(optional, into)] action: ViewFn) -> impl IntoView {
    let unsaved = Memo::new(move |_| library.unsaved());
    move || {
        let cause = format!(
            "It did not take {}, which will be lost when this tab closes or reloads. An export has all of your cases.",
            counted(unsaved.get(), "case")
        );
        let action = action.run();
        (unsaved.get() > 0).then(|| {
            view! {
                <Alert title="Browser storage is full or blocked" cause>
                    {action}
                </Alert>
            }
        })
    }
}
