//! The team's cases file, where `config.json` names one: how this browser's cases differ from it, and its import.

use leptos::prelude::*;
use model::{
    cases::{Case, team::TeamDifference},
    format::counted,
};
use platform::{page::on_window, text::preview};
use state::{agent::use_agent, config::use_config, queries, query::use_query, session::use_session};
use widgets::{
    button::Button,
    status::{Alert, Notice, Tone},
};

use crate::{screen::use_screen, transfer::Importer};

const MOST_LISTED: usize = 10;
const NAME_BYTES: usize = 120;

#[component]
pub fn TeamCases(importer: Importer) -> impl IntoView {
    let screen = use_screen();
    let agent = use_agent().id();
    let config = use_config();
    let address = config.team_cases_address(&use_session().workspace(), &agent)?;
    let is_shared = !config.cases_url.as_ref()?.contains("{agent}");
    let place = StoredValue::new(address.clone());
    let file = use_query(move || Some(queries::cases::served(address.clone(), &agent, is_shared)));
    on_window("focus", move |_| file.refresh());
    let failure = move |cause: String| {
        let cause = format!("{cause} Its address is {}.", place.read_value());
        view! { <Alert title="Could not read the team's cases" cause on_retry=move || file.refresh() /> }.into_any()
    };
    Some(move || {
        if let Some(error) = file.error() {
            let cause =
                error.status().map_or("Its host did not answer, or does not let this site read it.".into(), |status| {
                    format!("Its host answered {status}.")
                });
            return Some(failure(cause));
        }
        Some(match &*file.data()? {
            Err(why) => failure(why.clone()),
            Ok(None) => {
                let text = format!("The team has no file for this agent at {} yet.", place.read_value());
                (!screen.saved.read().is_empty()).then(|| view! { <p class="note">{text}</p> }).into_any()
            }
            Ok(Some(team)) => view! { <Difference importer team=team.clone() /> }.into_any(),
        })
    })
}

#[component]
fn Difference(importer: Importer, team: Vec<Case>) -> impl IntoView {
    let saved = use_screen().saved;
    let names = team.iter().take(MOST_LISTED).map(|case| preview(&case.name, NAME_BYTES));
    let more = (team.len() > MOST_LISTED).then(|| format!("and {}", counted(team.len() - MOST_LISTED, "more case")));
    let names = StoredValue::new(names.chain(more).collect::<Vec<_>>());
    let team = StoredValue::new(team);
    let difference =
        Memo::new(move |_| TeamDifference::between(saved.read().iter().map(AsRef::as_ref), &team.read_value()));
    let notice = move || {
        let difference = difference.get();
        let Some(text) = difference.sentence() else {
            return view! { <p class="note">"The cases in this browser are the same as the team's file."</p> }
                .into_any();
        };
        let import = difference.is_worth_an_import().then(|| {
            view! {
                <Button class="small" once=true on_click=move || importer.take(team.get_value())>
                    "Get the team's cases"
                </Button>
            }
        });
        view! {
            <Notice tone=Tone::Accent text>
                {import}
            </Notice>
        }
        .into_any()
    };
    view! {
        {notice}
        <Show when=move || saved.read().is_empty() && !names.read_value().is_empty()>
            <ul class="panel team-cases" aria-label="The team's cases">
                {names
                    .get_value()
                    .into_iter()
                    .map(|name| {
                        view! {
                            <li>
                                <bdi>{name}</bdi>
                            </li>
                        }
                    })
                    .collect_view()}
            </ul>
        </Show>
    }
}
