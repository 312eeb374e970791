//! Asks before a run whose writes this token probably cannot reject.

use leptos::prelude::*;
use state::running::{Preflight, RunOrder, RunView};
use widgets::{button::Button, dialog::Dialog};

#[component]
pub fn RoleQuestion<O: RunOrder>(runner: RunView<O>) -> impl IntoView {
    let is_asked = move || runner.preflight.with(|preflight| *preflight == Preflight::LacksAdminRole);
    // The dialog also reports its closing after Run anyway, and that must not stop the run.
    let cancel = Callback::new(move |()| {
        if untrack(is_asked) {
            runner.stop();
        }
    });
    view! {
        <Show when=is_asked>
            <Dialog title="Run without the Admin role?" on_close=cancel>
                <p>
                    "This token does not seem to have the Admin role on this agent, so Retake may not be able to \
                     reject a write. A refund that the agent asks for would then stay in the approval queue, and run if \
                     anyone approves it."
                </p>
                <p>
                    "If you go on, Retake plays one attempt at a time. It stops at the first write that it cannot \
                     reject, and names that write. Turns that make no write are not affected."
                </p>
                <div class="actions">
                    <Button on_click=cancel>"Cancel"</Button>
                    <Button class="primary" once=true on_click=move || runner.go_ahead()>
                        "Run anyway"
                    </Button>
                </div>
            </Dialog>
        </Show>
    }
}
