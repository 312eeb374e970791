//! The opening sentence, and the table of the agent's actions.

use api::{excerpt::excerpt, runs};
use leptos::prelude::*;
use model::{
    actions::{kinds::ToolKind, usage::UsedAction},
    calendar::period,
    compare::tools::same_tool,
    format::{NO_VALUE, count},
    review::{headline::headline, view::ReviewScope},
};
use parts::loaded::Pending;
use platform::{focus::bring_into_view, page::after_render};
use state::{
    agent::use_agent,
    navigation::use_navigation,
    queries,
    query::{QueryResult, use_query},
    session::use_session,
    settings::use_settings,
};
use widgets::{
    button::Button,
    on_sight::OnSight,
    status::{Badge, Empty, Skeleton},
    table::{Cell, Column, Table},
};

use crate::page::{ReviewPage, use_page};

const COLUMNS: [Column; 3] = [Column::main("Tool"), Column::number("Calls"), Column::number("Failed")];

/// The scope, if it is one revision's.
fn of_one_revision(page: ReviewPage) -> Option<ReviewScope> {
    page.scope.get().ok().filter(|scope| scope.revision.is_some())
}

/// The queue lies below the fold.
fn show_turns() {
    after_render(|| bring_into_view(".review-queue"));
}

#[component]
pub fn Headline() -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let settings = use_settings();
    let tools = Memo::new(move |_| Some(page.actions.data()?.known_keys()));
    let acting_runs = use_query(move || {
        let tools = tools.get().filter(|tools| !tools.is_empty())?;
        Some(queries::runs::count(&runs::calling(&agent.id(), of_one_revision(page)?.filter(), &tools)))
    });
    let sentence = move || {
        let actions = page.actions.data().filter(|_| !acting_runs.is_loading())?;
        let runs = if actions.known().next().is_none() { Some(0) } else { acting_runs.data().and_then(|runs| *runs) };
        Some(headline(&actions, page.scope.get().ok()?.revision, runs))
    };
    let window = move || Some(period(page.scope.get().ok()?.window, settings.zone()));
    view! {
        <div class="finding">
            <div>
                <Show when=move || sentence().is_none() && page.actions.error().is_none()>
                    <Skeleton lines=1 />
                </Show>
                <p class="finding-sentence">{sentence}</p>
                <p class="note">{window} " · Production runs"</p>
            </div>
            <Button on_click=show_turns>"Go to the turns"</Button>
        </div>
    }
}

#[component]
pub fn ActionTable() -> impl IntoView {
    let page = use_page();
    let session = use_session();
    let actions = Memo::new(move |_| Some(page.actions.data()?.0.clone()));
    let has_rows = move || actions.read().as_ref().is_some_and(|actions| !actions.is_empty());
    let has_unknown_kinds = move || actions.read().iter().flatten().any(|action| action.kind == ToolKind::NotKnown);
    let rows = move || actions.get().into_iter().flatten().map(|action| view! { <ActionRow action /> }).collect_view();
    view! {
        <section class="panel review-actions" aria-labelledby="actions-title">
            <div class="panel-head">
                <h2 id="actions-title">"Actions"</h2>
                <p class="note">"Pick a row to review only its turns"</p>
            </div>
            <Pending query=page.actions what="the agent's actions" lines=4 />
            <Show when=move || actions.read().as_ref().is_some_and(Vec::is_empty)>
                <Empty
                    title="No actions in this window"
                    advice="Try a longer window, or review turns with no action."
                />
            </Show>
            <Show when=has_rows>
                <Table label="Actions" columns=&COLUMNS>
                    <tbody>{rows}</tbody>
                </Table>
                <Show when=move || of_one_revision(page).is_some()>
                    <p class="list-foot">
                        "For one revision, Fruxon counts runs and not calls. A run can call a tool more than once."
                    </p>
                </Show>
                <Show when=has_unknown_kinds>
                    <p class="list-foot">
                        "A tool of unknown kind is in the queue only when you pick its row."
                        {move || (!session.allows("tools:read")).then_some(" Its kind needs the tools:read scope.")}
                    </p>
                </Show>
            </Show>
        </section>
    }
}

#[component]
fn ActionRow(action: UsedAction) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let navigation = use_navigation();
    let UsedAction { key, title, kind, calls, failures } = action;
    let tool = StoredValue::new([key.clone()]);
    let own_key = key.clone();
    let is_picked = Memo::new(move |_| page.tool().is_some_and(|picked| same_tool(&picked, &own_key)));
    let href = move || {
        page.query.track();
        let [key] = tool.get_value();
        navigation.link_here(|query| {
            let query = if query.is("queue", "sample") { query.without("queue") } else { query };
            query.with("tool", if is_picked.get() { "" } else { &key })
        })
    };
    let in_view = RwSignal::new(false);
    let was_seen = Memo::new(move |before: Option<&bool>| before == Some(&true) || in_view.get());
    let filter = move || Some(of_one_revision(page).filter(|_| was_seen.get())?.filter());
    let runs_calling =
        use_query(move || Some(queries::runs::count(&runs::calling(&agent.id(), filter()?, &*tool.read_value()))));
    let runs_failing = use_query(move || {
        let filter = filter().filter(|_| failures != Some(0))?;
        Some(queries::runs::count(&runs::with_tool_errors(&agent.id(), filter, &*tool.read_value())))
    });
    // Calls are counted only for all revisions together. One revision's runs are the least that they can be.
    let figure = move |of_all: Option<u64>, runs: QueryResult<Option<u64>>| {
        move || match (of_one_revision(page), of_all, runs.data().and_then(|runs| *runs)) {
            (None, Some(calls), _) | (_, Some(calls @ 0), _) | (Some(_), _, Some(calls @ 0)) => count(calls),
            (Some(_), _, Some(runs)) if Some(runs) == of_all => count(runs),
            (Some(_), _, Some(runs)) => format!("{} or more", count(runs)),
            _ => NO_VALUE.into(),
        }
    };
    let [name, calls_column, failed_column] = COLUMNS;
    view! {
        <tr class:picked=is_picked>
            <Cell column=name>
                <OnSight in_view>
                    <a href=href on:click=|_| show_turns() aria-current=move || is_picked.get().then_some("true")>
                        {title}
                    </a>
                </OnSight>
                " "
                {(kind == ToolKind::NotKnown).then(|| view! { <Badge label=kind.label() /> })}
                <span class="note tool-key">{excerpt(&key)}</span>
            </Cell>
            <Cell column=calls_column>{figure(Some(calls), runs_calling)}</Cell>
            <Cell column=failed_column>{figure(failures, runs_failing)}</Cell>
        </tr>
    }
}
