//! The verdict of the latest Send, and below it the original, Deployed and Draft side by side.

use leptos::prelude::*;
use model::{
    compare::{
        report::DRAFT_CHANGED,
        summary::{SideSummary, merged, rounds},
        verdict::Yardstick,
    },
    fork::{Attempt, AttemptId, Click, DiffLayout, Gate, Mark, Side, Turn, TurnState},
};
use platform::text::preview;
use widgets::{
    fields::{Choices, Radio, RadioGroup, Select},
    popover::Popover,
};

use super::{
    card::Card,
    context::{has_a_reply, use_panel},
    findings::SideCount,
    original::Original,
    report::ReportButton,
};

const LONGEST_QUOTE: usize = 400;

/// Which attempts a Send started. What they did is read by each side for itself, so earlier Sends cost nothing.
#[derive(Clone, Default, PartialEq)]
struct Members {
    round: u32,
    deployed: Vec<AttemptId>,
    draft: Vec<AttemptId>,
}

#[component]
pub fn Results() -> impl IntoView {
    let panel = use_panel();
    // Every frame reaches this memo, so it is kept cheap, and the sorting waits for a Send.
    let sent = Memo::new(move |_| {
        panel.forks.read(|machine| machine.attempts_of(panel.id).map(|one| (one.id, one.round)).collect::<Vec<_>>())
    });
    let all = Memo::new(move |_| {
        let sent = sent.get();
        panel.forks.peek(|machine| {
            let members = rounds(sent.iter().filter_map(|(id, _)| machine.attempt(*id))).into_iter().map(|round| {
                let on = |side: Side| {
                    round.attempts.iter().filter(|attempt| attempt.side == side).map(|attempt| attempt.id).collect()
                };
                Members { round: round.number, deployed: on(Side::Deployed), draft: on(Side::Draft) }
            });
            members.collect::<Vec<_>>()
        })
    });
    let numbers = move || all.read().iter().map(|members| members.round).collect::<Vec<_>>();
    view! {
        <Show when=move || !all.read().is_empty()>
            <div class="results-head">
                <SendVerdict members=Memo::new(move |_| all.read().first().cloned().unwrap_or_default()) />
                <div class="actions">
                    <ReportButton />
                    <Popover label="Diff options" class="end" summary=|| "Diff">
                        <Comparing />
                    </Popover>
                </div>
            </div>
        </Show>
        <div class="comparison">
            <Original />
            <div class="rounds">
                <For each=numbers key=|round| *round let:round>
                    <Round members=Memo::new(move |_| {
                        all.read().iter().find(|members| members.round == round).cloned().unwrap_or_default()
                    }) />
                </For>
            </div>
        </div>
    }
}

#[component]
fn SendVerdict(members: Memo<Members>) -> impl IntoView {
    let panel = use_panel();
    let ids = Memo::new(move |_| members.with(|members| [members.deployed.clone(), members.draft.clone()].concat()));
    // Going through the steps for each frame would be slow, so a turn counts anew only when it moves on.
    let progress = Memo::new(move |_| {
        panel.forks.read_attempts(&ids.read(), |all| all.iter().copied().map(stage).collect::<Vec<_>>())
    });
    let verdict = Memo::new(move |_| {
        let ids = ids.read();
        progress.track();
        let original = panel.original.read();
        let kinds = panel.kinds.read();
        panel.with_checks(|checks| {
            panel.forks.peek(|machine| {
                let sides = rounds(ids.iter().filter_map(|id| machine.attempt(*id))).first()?.sides();
                Some(Yardstick { checks, original: original.tools.as_deref(), kinds: &kinds }.verdict(&sides))
            })
        })
    });
    view! { <h3 class="verdict">{verdict}</h3> }
}

/// All that the verdict reads of an attempt, but for its tool calls.
fn stage(attempt: &Attempt) -> (Vec<TurnState>, Vec<Gate>, Option<Mark>, bool) {
    let states = attempt.turns.iter().map(|turn| turn.state().clone()).collect();
    (states, attempt.gates().cloned().collect(), attempt.mark, attempt.turns.first().is_some_and(Turn::has_reply))
}

#[component]
fn Comparing() -> impl IntoView {
    let panel = use_panel();
    let replied = Memo::new(move |_| {
        panel
            .forks
            .read(|machine| machine.attempts_of(panel.id).filter(has_a_reply).map(|one| one.id).collect::<Vec<_>>())
    });
    let baselines = Memo::new(move |_| {
        let replied = replied.get();
        let attempts: Choices = panel.forks.peek(|machine| {
            replied.into_iter().filter_map(|id| Some((id.0.to_string(), machine.attempt(id)?.name()))).collect()
        });
        let offers_original = panel.fork.read().original.reply.is_some() || attempts.is_empty();
        offers_original.then(|| (String::new(), "Original".into())).into_iter().chain(attempts).collect::<Choices>()
    });
    view! {
        <div class="stack">
            <Select
                label="Compare with"
                choices=baselines
                value=move || panel.baseline.read().attempt.map(|id| id.0.to_string()).unwrap_or_default()
                on_change=move |id: String| {
                    panel.click(Click::CompareWith(panel.id, id.parse().ok().map(AttemptId)))
                }
            />
            <RadioGroup legend="Diff">
                <LayoutRadio label="New words" layout=DiffLayout::Changes />
                <LayoutRadio label="Inline" layout=DiffLayout::Inline />
                <LayoutRadio label="Side by side" layout=DiffLayout::SideBySide />
                <LayoutRadio label="No diff" layout=DiffLayout::NoDiff />
            </RadioGroup>
        </div>
    }
}

#[component]
fn LayoutRadio(label: &'static str, layout: DiffLayout) -> impl IntoView {
    let panel = use_panel();
    view! {
        <Radio
            label
            checked=move || panel.fork.read().layout == layout
            on_choose=move || panel.click(Click::SetLayout(panel.id, layout))
        />
    }
}

#[component]
fn Round(members: Memo<Members>) -> impl IntoView {
    let panel = use_panel();
    let deployed = Memo::new(move |_| members.read().deployed.clone());
    let draft = Memo::new(move |_| members.read().draft.clone());
    // The customer's own words need no repeating.
    let edited_text = Memo::new(move |_| {
        let first = deployed.read().first().or(draft.read().first()).copied()?;
        let is_edited = |text: &str| panel.fork.read_untracked().customer_words() != Some(text);
        panel.read_turn(first, 0, |turn| is_edited(&turn.text).then(|| preview(&turn.text, LONGEST_QUOTE)))?
    });
    view! {
        <div class="round">
            <p class="answered">
                <span class="muted">{move || format!("Send {}", members.read().round)}</span>
                {move || {
                    edited_text
                        .get()
                        .map(|text| {
                            view! {
                                <span class="muted">"In answer to"</span>
                                <span class="quote" dir="auto">
                                    {text}
                                </span>
                            }
                        })
                }}
            </p>
            <div class="round-sides">
                <Show when=move || !deployed.read().is_empty()>
                    <SideColumn side=Side::Deployed attempts=deployed />
                </Show>
                <Show when=move || !draft.read().is_empty()>
                    <SideColumn side=Side::Draft attempts=draft />
                </Show>
            </div>
        </div>
    }
}

#[component]
fn SideColumn(side: Side, attempts: Memo<Vec<AttemptId>>) -> impl IntoView {
    let forks = use_panel().forks;
    let groups = Memo::new(move |_| {
        let ids = |group: Vec<&Attempt>| group.iter().map(|attempt| attempt.id).collect::<Vec<_>>();
        forks.read_attempts(&attempts.read(), |attempts| merged(attempts).into_iter().map(ids).collect::<Vec<_>>())
    });
    let firsts = move || groups.read().iter().filter_map(|group| group.first().copied()).collect::<Vec<_>>();
    let card = move |first: AttemptId| {
        let members = Memo::new(move |_| {
            groups.read().iter().find(|group| group.first() == Some(&first)).cloned().unwrap_or(vec![first])
        });
        view! { <Card first members on_its_side=move || attempts.read().len() /> }
    };
    view! {
        <div class="side" role="group" aria-label=format!("{} attempts", side.label())>
            <SideHead side attempts />
            <For each=firsts key=|first| *first children=card />
        </div>
    }
}

#[component]
fn SideHead(side: Side, attempts: Memo<Vec<AttemptId>>) -> impl IntoView {
    let panel = use_panel();
    let summary =
        Memo::new(move |_| panel.forks.read_attempts(&attempts.read(), |attempts| SideSummary::new(side, attempts)));
    let is_outdated = Memo::new(move |_| {
        let fork = panel.fork.read();
        panel.forks.read_attempts(&attempts.read(), |all| all.iter().any(|attempt| fork.draft_changed_since(attempt)))
    });
    let counts = move || {
        let summary = summary.read();
        [Some(summary.outcomes()), summary.writes(), summary.time()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · ")
    };
    view! {
        <div class="side-head">
            <div class="inline">
                <h4>{side.label()}</h4>
                <SideCount attempts />
                <span class="note">{move || summary.read().versions()}</span>
                <div class="actions">
                    {move || summary.read().marks().map(|marks| view! { <span class="marks">{marks}</span> })}
                </div>
            </div>
            <p class="note counts">{counts}</p>
            <Show when=move || is_outdated.get()>
                <p class="note warn-text">{DRAFT_CHANGED}</p>
            </Show>
        </div>
    }
}
