//! The checks that the original or an attempt suggests, each a click away.

use leptos::prelude::*;
use model::{
    actions::kinds::ToolKinds,
    cases::{Check, Example, Offer},
};
use state::{queries, query::use_query, session::use_session};
use widgets::{
    button::Button,
    fields::{Choices, Select},
};

#[component]
pub fn Offers(
    examples: Signal<Vec<Example>>,
    offered_from: RwSignal<Option<String>>,
    #[prop(into)] on_choose: Callback<Check>,
) -> impl IntoView {
    let session = use_session();
    let chosen = Memo::new(move |_| Example::chosen(&examples.read(), offered_from.read().as_deref()).cloned());
    let kinds = use_query(move || {
        let integrations =
            ToolKinds::integrations_of(chosen.read().as_ref()?.evidence.tools.iter().map(String::as_str));
        Some(queries::tools::kinds(session.cache(), integrations))
    });
    let offers = Memo::new(move |_| {
        chosen.read().as_ref().map(|example| example.offers(&kinds.data().unwrap_or_default())).unwrap_or_default()
    });
    let names = Memo::new(move |_| {
        examples.read().iter().map(|example| (example.name.clone(), example.name.clone())).collect::<Choices>()
    });
    let offer = move |Offer { label, check }: Offer| {
        view! {
            <Button class="small" once=true on_click=move || on_choose.run(check.clone())>
                {label}
            </Button>
        }
    };
    let note = move || {
        let evidence = &chosen.get()?.evidence;
        if evidence.lacks_tools {
            return Some("The tool calls of this turn are not known, so no check on them is offered.");
        }
        (evidence.leading_tools().len() < evidence.tools.len())
            .then_some("Nothing is offered for the calls after the first write, since a run rejects that write.")
    };
    view! {
        <Show when=move || chosen.read().is_some()>
            <div class="offers own-line" role="group" aria-label="Offered checks">
                <Select
                    label="Suggestions from"
                    choices=names
                    value=move || chosen.read().as_ref().map(|example| example.name.clone()).unwrap_or_default()
                    on_change=move |name| offered_from.set(Some(name))
                />
                <div class="inline">{move || offers.get().into_iter().map(offer).collect_view()}</div>
                {move || note().map(|text| view! { <p class="note">{text}</p> })}
            </div>
        </Show>
    }
}
