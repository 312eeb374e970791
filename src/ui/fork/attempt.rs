//! One attempt's card: its turns, its reply beside the baseline, its mark, and a further turn.

use leptos::prelude::*;

use super::{diff, steps, workbench::Workbench};
use crate::{
    model::{
        fork::{Attempt, AttemptId, Click, Mark, Outcome, Phase, Turn},
        format::duration,
    },
    ui::{
        reactive::{flag, follow, indices, keyed, live, nothing, text, when},
        widgets::{
            controls::{Button, button, disclosure, text_box},
            message_text::prose,
            status::{Tone, badge, group, note, span},
        },
    },
};

/// `twin` names an earlier attempt that gave the very same reply.
pub fn view(work: Workbench, id: AttemptId, twin: Memo<Option<String>>) -> AnyView {
    let Some(attempt) = follow(move || work.forks.machine.read().attempt(id).cloned()) else { return nothing() };
    let name = text(move || attempt.read().name());
    let state =
        Memo::new(move |_| attempt.read().turns.last().map(|turn| (turn.state_label(), tone(turn), turn.reply_ms)));
    let state = live(move || {
        let view = |(label, tone, reply_ms): (&str, Tone, Option<i64>)| {
            vec![badge(label, tone), reply_ms.map(|ms| span("note", duration(ms as f64))).into_any()]
        };
        state.get().map(view).into_any()
    });
    let mark = move |label: &'static str, class: &'static str, mark: Mark| {
        let is_set = flag(move || attempt.read().mark == Some(mark));
        Button::new(label, class)
            .pressed(is_set)
            .on(move || work.click(Click::Mark(id, (!is_set.get_untracked()).then_some(mark))))
    };
    let was_sent = move || {
        !matches!(attempt.read().turns.first().map(|turn| &turn.phase), Some(Phase::Queued | Phase::NotSent(_)))
    };
    let marks = when(was_sent, move || {
        group("joined", vec![mark("Good", "small good", Mark::Good), mark("Bad", "small poor", Mark::Bad)])
    });
    let turns =
        keyed(
            move || indices(attempt.read().turns.len()),
            move |index| {
                let turn = follow(move || attempt.read().turns.get(index as usize).cloned());
                turn.map(|turn| {
                    if index == 0 { first_turn(work, attempt, turn, twin) } else { further_turn(work, attempt, turn) }
                })
                .into_any()
            },
        );
    let opened = RwSignal::new(!attempt.read_untracked().follow_up.is_empty());
    let further = when(
        move || attempt.read().can_continue(),
        move || disclosure("Continue this attempt".into(), opened, Callback::new(move |()| follow_up(work, attempt))),
    );
    view! {
        <div class="card attempt" role="group" aria-label=name tabindex="-1">
            <div class="card-head"><h4>{name}</h4>{state}{group("actions", vec![marks])}</div>
            {turns}{further}
        </div>
    }
    .into_any()
}

fn tone(turn: &Turn) -> Tone {
    match turn.phase {
        _ if turn.is_unknown() || turn.holds().any(|hold| !hold.is_settled()) => Tone::Warn,
        Phase::Ended(Outcome::Replied) => Tone::Ok,
        Phase::Ended(Outcome::Failed) | Phase::NotSent(Some(_)) => Tone::Bad,
        Phase::Posting | Phase::Running | Phase::Suspended => Tone::Accent,
        _ => Tone::Neutral,
    }
}

fn first_turn(work: Workbench, attempt: Memo<Attempt>, turn: Memo<Turn>, twin: Memo<Option<String>>) -> AnyView {
    let id = attempt.read_untracked().id;
    let (reply, name) = (Memo::new(move |_| turn.read().reply()), Memo::new(move |_| attempt.read().name()));
    let comparison = move || {
        live(move || {
            let baseline = work.baseline.read();
            match (reply.get(), baseline.reply.as_ref().filter(|_| baseline.attempt != Some(id))) {
                (Some(new), Some(old)) => diff::texts((&baseline.name, old), (&name.read(), &new), work.layout.get()),
                (new, _) => new.as_deref().map(prose).into_any(),
            }
        })
    };
    let grouped = live(move || match twin.get() {
        Some(twin) => {
            disclosure(format!("The same reply as {twin}"), RwSignal::new(false), Callback::new(move |()| comparison()))
        }
        None => comparison(),
    });
    let called = Memo::new(move |_| {
        turn.with(|turn| matches!(turn.phase, Phase::Ended(_)).then(|| (turn.tool_names(), turn.gap.is_some())))
    });
    let tools = live(move || {
        let Some((called, may_lack_some)) = called.get() else { return nothing() };
        let (baseline, production) = (work.baseline.read(), work.production.read());
        // Production's calls still count where it left no reply to compare.
        let chosen =
            baseline.attempt.is_some() && baseline.attempt == work.compare_with.get() && baseline.attempt != Some(id);
        let (name, theirs) =
            if chosen { (baseline.name.as_str(), &baseline.tools) } else { ("production", &production.tools) };
        diff::tools(name, theirs.as_deref(), &called, may_lack_some)
    });
    vec![steps::view(work, attempt, turn), grouped, steps::state(work, attempt, turn), tools].into_any()
}

fn further_turn(work: Workbench, attempt: Memo<Attempt>, turn: Memo<Turn>) -> AnyView {
    let (said, reply) = (Memo::new(move |_| turn.read().text.clone()), Memo::new(move |_| turn.read().reply()));
    let parts = vec![
        live(move || group("answered", vec![span("muted", "Then the customer".into()), span("quote", said.get())])),
        steps::view(work, attempt, turn),
        live(move || reply.get().as_deref().map(prose).into_any()),
        steps::state(work, attempt, turn),
    ];
    group("further", parts)
}

fn follow_up(work: Workbench, attempt: Memo<Attempt>) -> AnyView {
    let id = attempt.read_untracked().id;
    let (edit, send) =
        (move |text: String| work.click(Click::EditFollowUp(id, text)), move || work.click(Click::SendFollowUp(id)));
    let real_next = work
        .bench
        .read_untracked()
        .production
        .later_messages
        .get(attempt.read_untracked().turns.len().saturating_sub(1))
        .cloned();
    let actions = vec![
        Button::new("Continue", "primary")
            .unavailable(flag(move || attempt.read().follow_up.trim().is_empty()))
            .once()
            .on(send),
        real_next.map(|text| button("Use the customer's real next message", "", move || edit(text.clone()))).into_any(),
        note("Starts 1 real run."),
    ];
    let field = text_box(
        "Next message",
        text(move || attempt.read().follow_up.clone()),
        Callback::new(edit),
        Callback::new(move |()| send()),
    );
    group("stack", vec![field, group("inline", actions)])
}
