//! The frame around news of a publish or a deploy whose dialog is closed.

use leptos::prelude::*;
use widgets::button::Button;

/// News of a request that is still on its way cannot be dismissed.
#[component]
pub fn UnseenOutcome(
    has_notices: Memo<bool>,
    #[prop(into)] is_sending: Signal<bool>,
    #[prop(into)] on_dismiss: Callback<()>,
    children: ChildrenFn,
) -> impl IntoView {
    view! {
        <Show when=move || has_notices.get() || is_sending.get()>
            <div class="unseen-outcome">
                <div class="stack">{children()}</div>
                <Show when=move || !is_sending.get()>
                    <Button on_click=on_dismiss>"Dismiss"</Button>
                </Show>
            </div>
        </Show>
    }
}
