//! A held write with Approve and Reject, or a consult with its answer.

use leptos::{html::Div, prelude::*};

use super::workbench::Workbench;
use crate::{
    api::error::ApiError,
    model::{
        compare::tools::{same_tool, tool_key},
        fork::{Answer, AttemptId, Click, Gate, Hold, Reading, Subject},
    },
    ui::{
        app::App,
        reactive::{flag, live, nothing, text, when},
        widgets::{
            controls::{Button, text_box},
            message_text::{code_block, prose},
            status::{Tone, badge, failure, group, note, paragraph, skeleton, span},
        },
    },
};

#[derive(Clone, Copy)]
struct Card {
    work: Workbench,
    attempt: AttemptId,
    hold: Memo<Hold>,
    element: NodeRef<Div>,
}

impl Card {
    fn answer(self, answer: Answer, confirmed: bool) {
        let Some(hold) = self.hold.try_get_untracked() else { return };
        // The buttons are about to go.
        self.element.get_untracked().map(|card| card.focus());
        self.work.click(Click::Answer { attempt: self.attempt, hold: hold.id, answer, confirmed });
    }

    fn earlier_writes(self) -> Vec<String> {
        self.work.forks.machine.read().earlier_writes(Some(self.attempt), self.hold.read().tool())
    }

    fn approve(self) {
        let earlier = untrack(|| self.earlier_writes());
        if earlier.is_empty() {
            return self.answer(Answer::Approve, false);
        }
        let text = earlier.join(" ") + " This one runs on real data as well: two approved refunds are two refunds.";
        self.work
            .agent
            .app
            .dialogs
            .confirm("Run another write?", text, "Approve this write too", move || self.answer(Answer::Approve, true));
    }

    fn failed_answer(self) -> AnyView {
        let cause = Memo::new(move |_| {
            self.hold.with(|hold| Some(answer_failure(self.work.agent.app, hold, hold.error.as_ref()?)))
        });
        live(move || cause.get().map(|cause| failure("Your answer was not taken", cause, None)).into_any())
    }

    fn button(self, label: &'static str, class: &'static str, answer: Signal<Answer>) -> AnyView {
        let unavailable = flag(move || !self.hold.read().accepts(&answer.read()));
        Button::new(label, class).unavailable(unavailable).once().on(move || match answer.get_untracked() {
            Answer::Approve => self.approve(),
            other => self.answer(other, false),
        })
    }
}

pub fn view(work: Workbench, attempt: AttemptId, hold: Memo<Hold>) -> AnyView {
    let card = Card { work, attempt, hold, element: NodeRef::new() };
    let is_write = hold.read_untracked().tool().is_some();
    let head = live(move || {
        let hold = hold.read();
        let title = match &hold.subject {
            Subject::Write { tool, .. } => vec![span("title", "Write".into()), span("tool-name", tool_key(tool))],
            Subject::Consult { advisor, .. } => vec![span("title", format!("The agent asks {advisor}"))],
        };
        group(
            "inline",
            vec![
                title.into_any(),
                badge(hold.state_label(), if hold.is_settled() { Tone::Neutral } else { Tone::Warn }),
            ],
        )
    });
    let subject = Memo::new(move |_| hold.with(|hold| (hold.subject.clone(), hold.reading == Reading::Done)));
    let body = live(move || match subject.get() {
        (Subject::Write { arguments: Some(arguments), .. }, _) => code_block(&arguments),
        (Subject::Write { .. }, true) => note("The server lists no arguments for this write."),
        (Subject::Write { .. }, false) => {
            when(move || matches!(hold.read().reading, Reading::Wanted | Reading::UnderWay), || skeleton(2))
        }
        (Subject::Consult { question, .. }, _) => prose(&question),
    });
    let given = live(move || {
        if let Gate::Answered(Answer::Advise(text)) = hold.get().gate { paragraph("quote", text) } else { nothing() }
    });
    let open = when(
        move || !hold.read().is_settled(),
        move || if is_write { write_controls(card) } else { consult_controls(card) },
    );
    view! {
        <div
            node_ref=card.element
            class="hold"
            class:settled=move || hold.read().is_settled()
            role="group"
            aria-label=if is_write { "Held write" } else { "Consult" }
            tabindex="-1"
        >
            {head}{body}{given}{open}
        </div>
    }
    .into_any()
}

fn write_controls(card: Card) -> AnyView {
    let warnings = Memo::new(move |_| {
        let tool = card.hold.read().tool().unwrap_or_default().to_owned();
        let production_ran = card.work.production.read().tools.iter().flatten().any(|theirs| same_tool(theirs, &tool));
        let mut warnings = vec![if production_ran {
            "Production already ran this tool in this turn, so it may have made this write already.".to_owned()
        } else {
            "Production may have made this write already.".to_owned()
        }];
        warnings.extend(card.earlier_writes());
        warnings.join(" ") + " Approve runs it for real."
    });
    let unread = live(move || {
        let Reading::Failed(error) = card.hold.read().reading.clone() else { return nothing() };
        let reread = Callback::new(move |()| card.work.click(Click::CheckAgain(card.attempt)));
        failure("Could not read this write, so it cannot be approved yet", error.to_string(), Some(reread))
    });
    let buttons = vec![
        card.button("Reject", "", Answer::Reject.into()),
        card.button("Approve", "danger", Answer::Approve.into()),
        live(move || note(expiry(card.work.agent.app, &card.hold.read()))),
    ];
    vec![live(move || paragraph("", warnings.get())), unread, card.failed_answer(), group("inline", buttons)].into_any()
}

fn expiry(app: App, hold: &Hold) -> String {
    match hold.subject {
        Subject::Write { expires_at: Some(at), .. } => format!("Unanswered, it expires on {}.", app.moment(at)),
        _ => String::new(),
    }
}

/// A refusal never suggests turning holding off: that would get around the very role that is missing.
pub fn answer_failure(app: App, hold: &Hold, error: &ApiError) -> String {
    match error.status() {
        Some(403) if hold.tool().is_some() => format!(
            "Answering needs the Admin role on this agent (HTTP 403). The write stays held: ask an admin to answer it in the console. {}",
            expiry(app, hold)
        ),
        _ if error.is_unanswered() => format!("The outcome is unknown, so the state is read again. {}", error.cause()),
        _ => error.to_string(),
    }
}

fn consult_controls(card: Card) -> AnyView {
    let typed = text(move || card.hold.read().advice.clone());
    let edit = move |text| card.work.click(Click::EditAdvice(card.attempt, card.hold.get_untracked().id, text));
    let advice = Signal::derive(move || Answer::Advise(typed.get()));
    let field = text_box(
        "Your answer",
        typed,
        Callback::new(edit),
        Callback::new(move |()| card.answer(advice.get_untracked(), false)),
    );

    vec![
        field,
        card.failed_answer(),
        group(
            "inline",
            vec![card.button("Answer", "primary", advice), card.button("Decline", "", Answer::Reject.into())],
        ),
    ]
    .into_any()
}
