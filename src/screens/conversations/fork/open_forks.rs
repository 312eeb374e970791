//! The list of open forks, across conversations and agents.

use leptos::prelude::*;
use model::{
    fork::{Anchor, Click, Fork, ForkId, ForkStatus, MOST_FORKS, Machine},
    format::counted,
};
use platform::{page::after_render, text::preview};
use state::{
    forks::{Forks, use_forks},
    navigation::use_navigation,
    queries,
    query::use_query,
    session::use_session,
};
use widgets::{
    button::Button,
    dialog::{Dialog, Question, use_dialogs},
    icon::{Icon, Shape},
    status::{Badge, Empty, Tone},
};

use super::{anchor_link, follow, notices::fork_of_page, show_panel};

const LONGEST_TITLE: usize = 90;

/// Goes to a fork's conversation, and opens its panel.
pub fn use_show_fork() -> Callback<ForkId> {
    let forks = use_forks();
    let session = use_session();
    let navigation = use_navigation();
    Callback::new(move |id| {
        forks.click(Click::Select(id));
        let link = forks.peek(|machine| {
            let is_here =
                fork_of_page(machine, &navigation.route.read_untracked().page).is_some_and(|fork| fork.id == id);
            Some((anchor_link(session, &machine.fork(id)?.anchor), is_here))
        });
        match link {
            Some((link, true)) => navigation.replace(&link),
            Some((link, false)) => navigation.go(&link),
            None => return,
        }
        show_panel(forks);
    })
}

/// `2 held writes and 1 question`
pub fn waiting_for(writes: usize, consults: usize) -> String {
    match (counted(writes, "held write"), counted(consults, "question")) {
        (held, _) if consults == 0 => held,
        (_, questions) if writes == 0 => questions,
        (held, questions) => format!("{held} and {questions}"),
    }
}

#[component]
pub fn OpenForks() -> impl IntoView {
    let forks = use_forks();
    let is_open = RwSignal::new(false);
    let ids = Memo::new(move |_| forks.read(|machine| machine.forks().iter().map(|fork| fork.id).collect::<Vec<_>>()));
    let waiting = Memo::new(move |_| {
        let waits = |machine: &Machine, fork: &Fork| matches!(machine.status(fork), ForkStatus::Waiting { .. });
        forks.read(|machine| machine.forks().iter().filter(|fork| waits(machine, fork)).count())
    });
    let badge = move || match waiting.get() {
        0 => view! { <Badge label=ids.read().len().to_string() /> },
        waiting => view! { <Badge label=format!("{waiting} waiting") tone=Tone::Warn /> },
    };
    let close = move || is_open.set(false);
    let show_fork = use_show_fork();
    let show = Callback::new(move |id| {
        close();
        // The dialog gives the focus back as it closes, so the panel can take it only after that.
        after_render(move || show_fork.try_run(id).unwrap_or_default());
    });
    view! {
        <Show when=move || !ids.read().is_empty() || is_open.get()>
            <Button class="quiet open-forks" on_click=move || is_open.set(true)>
                <Icon shape=Shape::Fork />
                <span class="open-forks-label">"Open forks "</span>
                {badge}
            </Button>
        </Show>
        <Show when=move || is_open.get()>
            <Dialog title="Open forks" class="fork-list" on_close=close>
                <Show when=move || ids.read().is_empty()>
                    <Empty title="No open forks" advice="Choose Fork here on a message of any conversation." />
                </Show>
                <ul>
                    <For each=move || ids.get() key=|id| *id let:id>
                        <OpenFork id on_show=show />
                    </For>
                </ul>
                <div class="inline spread">
                    <p class="note">{move || format!("{} of {MOST_FORKS} open", ids.read().len())}</p>
                    <Button on_click=close>"Close"</Button>
                </div>
            </Dialog>
        </Show>
    }
}

#[derive(Clone, PartialEq)]
struct Entry {
    title: String,
    anchor: Anchor,
    status: ForkStatus,
}

#[component]
fn OpenFork(id: ForkId, on_show: Callback<ForkId>) -> impl IntoView {
    let forks = use_forks();
    let dialogs = use_dialogs();
    let entry = follow(move || {
        forks.read(|machine| {
            let fork = machine.fork(id)?;
            let words = fork.customer_words().filter(|words| !words.is_empty());
            Some(Entry {
                title: words.map_or("Customer message".into(), |words| preview(words, LONGEST_TITLE)),
                anchor: fork.anchor.clone(),
                status: machine.status(fork),
            })
        })
    })?;
    let status = move || {
        let (label, tone) = match entry.read().status {
            ForkStatus::Opening => ("Opening".into(), Tone::Neutral),
            ForkStatus::Failed => ("Could not fork".into(), Tone::Bad),
            ForkStatus::Waiting { writes, consults } => {
                (format!("Waiting for you: {}", waiting_for(writes, consults)), Tone::Warn)
            }
            ForkStatus::Running => ("Running".into(), Tone::Accent),
            ForkStatus::Unknown => ("Outcome unknown".into(), Tone::Warn),
            ForkStatus::NothingSent => ("Nothing sent yet".into(), Tone::Neutral),
            ForkStatus::Finished { attempts } => (format!("Finished: {}", counted(attempts, "attempt")), Tone::Neutral),
        };
        view! { <Badge label tone /> }
    };
    let discard = move || {
        let discard = move || forks.click(Click::Discard(id));
        if forks.peek(|machine| machine.has_work(id)) {
            dialogs.confirm(discard_question(forks, id), discard)
        } else {
            discard()
        }
    };
    Some(view! {
        <li>
            <div>
                <p class="title" dir="auto">
                    {move || entry.read().title.clone()}
                </p>
                <div class="inline">{status}<span class="note"><Whose anchor=entry.get_untracked().anchor /></span></div>
            </div>
            <div class="actions">
                <Button class="small" on_click=move || on_show.run(id)>
                    "Show"
                </Button>
                <Button class="small quiet" once=true on_click=discard>
                    "Discard"
                </Button>
            </div>
        </li>
    })
}

/// The customer, once the conversation is read, and where the fork is.
#[component]
fn Whose(anchor: Anchor) -> impl IntoView {
    let session = use_session();
    let anchor = StoredValue::new(anchor);
    let topic = use_query(move || Some(anchor.with_value(|at| queries::conversations::one(&at.agent, &at.topic))));
    let customer_id = move || topic.data()?.participant_id.clone();
    let customer = use_query(move || {
        customer_id().filter(|_| session.allows("participants:read")).map(|id| queries::agents::customer(&id))
    });
    move || {
        let name = customer.data().and_then(|customer| customer.display_name.clone());
        let name = name.or_else(|| Some(format!("Customer {}", preview(customer_id()?.as_str(), 8))));
        let place = anchor.with_value(|at| format!("{} · message {}", at.agent, at.message));
        view! {
            {name.map(|name| view! { <bdi>{preview(&name, LONGEST_TITLE)}</bdi>" · " })}
            {place}
        }
    }
}

pub fn discard_question(forks: Forks, id: ForkId) -> Question {
    let mut text = String::from("Its results, marks and typed text go, and its held writes are rejected.");
    if forks.peek(|machine| machine.may_have_written(id)) {
        text += " Real writes may have run in it, and those are not undone. Copy its report first to keep a record.";
    }
    Question { title: "Discard this fork?", text, action: "Discard the fork" }
}
