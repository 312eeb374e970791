//! What the agent did before and after a deploy: the share of runs with each action, and with a tool error.

use api::{reliability::Origin, wire::Millis};
use leptos::prelude::*;
use model::{
    actions::usage::settled,
    format::count,
    reliability::{
        behaviour::{Behaviour, BehaviourComparison, BehaviourShare},
        deploys::Period,
        statistics::Failures,
        view::with_window,
    },
    route::{AgentPage, Params},
};
use state::{agent::use_agent, queries, query::use_query, session::use_session};
use widgets::{
    disclosure::Disclosure,
    on_sight::OnSight,
    status::{Badge, Tone},
    table::{Cell, Column, Table},
};

use crate::loaded::LoadFailure;

const COLUMNS: [Column; 4] =
    [Column::main("Runs with"), Column::number("Before"), Column::number("After"), Column::text("Change")];

/// It takes two requests for each tool, so it reads nothing until it is on screen.
#[component]
pub fn BehaviourChange(
    #[prop(into)] sides: Signal<Option<[Period; 2]>>,
    origin: Origin,
    /// The present. The later side grows as this moves on.
    #[prop(into)]
    now: Signal<Millis>,
) -> impl IntoView {
    let agent = use_agent();
    let session = use_session();
    let in_view = RwSignal::new(false);
    let was_seen = Memo::new(move |before: Option<&bool>| before == Some(&true) || in_view.get());
    let counted = Memo::new(move |_| {
        let [before, after] = sides.get()?;
        Some([before, Period { window: settled(after.window, now.get())?, ..after }])
    });
    let query = use_query(move || {
        let sides = counted.get().filter(|_| was_seen.get())?;
        Some(queries::behaviour::comparison(session.cache(), &agent.id(), sides, origin))
    });
    // The last figures stay until the next have come.
    let shown = Memo::new(move |last: Option<&Option<_>>| query.data().or_else(|| last.cloned().flatten()));
    let comparison = Memo::new(move |_| Option::clone(&*shown.get()?));
    let has_changed = Memo::new(move |_| comparison.read().as_ref().is_some_and(BehaviourComparison::has_changed));
    let sentence = move || match (shown.read().is_some(), &*comparison.read()) {
        (_, Some(comparison)) => comparison.sentence(),
        (true, None) => "Actions cannot be compared, because the API tells no totals for its lists of runs.".into(),
        _ if counted.read().is_none() => {
            "Actions and tool errors are compared from three minutes after the deploy.".into()
        }
        _ if query.error().is_some() => String::new(),
        _ => "Comparing actions and tool errors…".into(),
    };
    let open = RwSignal::new(false);
    Effect::new(move || open.set(has_changed.get()));
    let rows = move || {
        let after = counted.get().map(|[_, after]| after).filter(|_| origin == Origin::Production);
        let shares = comparison.get()?.shares.into_iter();
        Some(shares.map(|share| view! { <ShareRow share after /> }).collect_view())
    };
    view! {
        <div class="behaviour" class:changed=has_changed>
            <p>
                <OnSight in_view>{sentence}</OnSight>
            </p>
            <LoadFailure query what="the actions around this deploy" />
            <Show when=move || comparison.read().is_some()>
                <Disclosure summary="Share of runs with each action".to_owned() open>
                    <Table label="Actions before and after" columns=&COLUMNS>
                        <tbody>{rows}</tbody>
                    </Table>
                    <p class="note">
                        "These totals are from the list of runs, which also has messages that the agent ignored."
                    </p>
                </Disclosure>
            </Show>
        </div>
    }
}

/// With `after`, an action leads to its turns in Review.
#[component]
fn ShareRow(share: BehaviourShare, after: Option<Period>) -> impl IntoView {
    let [name, before_column, after_column, change] = COLUMNS;
    let label = share.behaviour.label().to_owned();
    let label = match (&share.behaviour, after) {
        (Behaviour::Action { key, .. }, Some(after)) => {
            let query = with_window(Params::default(), after.window).with("revision", after.revision).with("tool", key);
            view! {
                <a href=use_agent().link(AgentPage::Review, &query) dir="auto">
                    {label}
                </a>
            }
            .into_any()
        }
        _ => label.into_any(),
    };
    let figure = |column: Column, side: Failures| {
        view! {
            <Cell column>
                <span>
                    {side.share()}
                    <span class="note">{format!(" ({} of {})", count(side.errors), count(side.runs))}</span>
                </span>
            </Cell>
        }
    };
    // More refunds can be right or wrong, so a change is neither green nor red.
    let tone = if share.has_changed() { Tone::Warn } else { Tone::Neutral };
    let [earlier, later] = share.sides;
    view! {
        <tr>
            <Cell column=name>{label}</Cell>
            {figure(before_column, earlier)}
            {figure(after_column, later)}
            <Cell column=change>
                <Badge label=share.trend.label() tone />
            </Cell>
        </tr>
    }
}
