//! Intended and Not intended. Each saves the turn as a case that holds the agent to the side that is right.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    backtest::{FittingCase, Intent, TurnTrial},
    cases::Case,
    route::{AgentPage, Params},
};
use platform::{locks::unique_name, text::preview};
use state::{agent::use_agent, cases::Library, session::use_session};
use widgets::{button::Button, status::Mistake};

const LONGEST_CHECKS: usize = 300;

#[component]
pub fn IntentButtons(turn: Arc<TurnTrial>) -> impl IntoView {
    let agent = use_agent();
    let library = Library::of(use_session(), &agent.id());
    let random = unique_name();
    let fitting = Intent::ALL.into_iter().filter_map(|intent| Some((intent, turn.fitting_case(intent, &random)?)));
    let fitting: StoredValue<Vec<(Intent, FittingCase)>> = StoredValue::new(fitting.collect());
    let message = turn.real.message;
    // The saved cases are the only record of the choice, so it holds for the next draft's backtest too.
    let chosen = Memo::new(move |_| {
        let saved = library.at_message(message);
        fitting.read_value().iter().find_map(|(intent, fitting)| {
            let case = saved.iter().find(|saved| saved.tests_the_same(&fitting.case))?;
            Some((*intent, case.clone(), fitting.tells_the_sides_apart))
        })
    });
    let refusal = RwSignal::new(None::<String>);
    let button = move |(intent, FittingCase { case, .. }): (Intent, FittingCase)| {
        let is_chosen = move || chosen.read().as_ref().is_some_and(|(own, ..)| *own == intent);
        let save = move || {
            // The two cases contradict each other, so one takes the other's place.
            let case = match chosen.get_untracked() {
                Some((own, ..)) if own == intent => return,
                Some((_, other, _)) => Case { id: other.id.clone(), note: other.note.clone(), ..case.clone() },
                None => case.clone(),
            };
            refusal.set(library.save(vec![case]).err());
        };
        view! {
            <Button class="small" once=true pressed=Signal::derive(is_chosen) on_click=save>
                {intent.label()}
            </Button>
        }
    };
    let saved = move || {
        let (_, case, tells_the_sides_apart) = chosen.get()?;
        let checks = preview(&case.checks().map(ToString::to_string).collect::<Vec<_>>().join(" · "), LONGEST_CHECKS);
        Some(view! {
            "Saved as "
            <a href=agent.link(AgentPage::Cases, &Params::default().with("case", &case.id))>"a case"</a>
            ": "
            <bdi>{checks}</bdi>
            "."
            {(!tells_the_sides_apart)
                .then(|| {
                    view! {
                        <span class="warn-text">
                            " That check does not tell the two sides apart, so edit the case."
                        </span>
                    }
                })}
        })
    };
    view! {
        <div class="joined" role="group" aria-label="Save this change as a case">
            {fitting.get_value().into_iter().map(button).collect_view()}
        </div>
        <p class="note intent-news" role="status">
            {saved}
        </p>
        {move || refusal.get().map(|text| view! { <Mistake text /> })}
    }
}
