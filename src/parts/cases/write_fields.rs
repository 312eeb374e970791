//! The arguments of a write, to tick and to change.

use leptos::prelude::*;
use model::cases::{ArgumentChoice, Example, RuleKind};
use platform::keys::on_press;
use widgets::fields::Checkbox;

type Choices = Vec<ArgumentChoice>;

/// What the operator has ticked and typed. A slip in the tool's name must neither lose that nor tick a number again.
#[derive(Clone, Copy, Default)]
pub struct ArgumentEdits {
    pub choices: RwSignal<Choices>,
    /// What `choices` began as.
    offered: StoredValue<Choices>,
    /// Each earlier offer, with what had been made of it.
    earlier: StoredValue<Vec<(Choices, Choices)>>,
}

impl ArgumentEdits {
    fn switch_to(self, offered: Choices) {
        let mut earlier = self.earlier.write_value();
        earlier.push((self.offered.get_value(), self.choices.get_untracked()));
        let edited = earlier.iter().rfind(|(known, _)| *known == offered).map(|(_, edited)| edited.clone());
        self.choices.set(edited.unwrap_or_else(|| offered.clone()));
        self.offered.set_value(offered);
    }
}

/// Keeps `edits` at the arguments of `tool`: those of the chosen example, or else of another that has any.
#[component]
pub fn WriteArguments(
    tool: RwSignal<String>,
    examples: Signal<Vec<Example>>,
    offered_from: RwSignal<Option<String>>,
    edits: ArgumentEdits,
    on_submit: Callback<()>,
) -> impl IntoView {
    let choices = edits.choices;
    let seen = Memo::new(move |_| {
        let examples = examples.read();
        let in_order = Example::chosen(&examples, offered_from.read().as_deref()).into_iter().chain(examples.iter());
        in_order.map(|example| example.arguments_of(&tool.read())).find(|found| !found.is_empty()).unwrap_or_default()
    });
    Effect::new(move || edits.switch_to(seen.get()));
    let count = Memo::new(move |_| choices.read().len());
    let no_arguments = move || {
        (!tool.read().trim().is_empty()).then(|| {
            view! { <p class="note own-line">"No call of this tool with known arguments was seen here, so any arguments pass."</p> }
        })
    };
    view! {
        <Show when=move || count.get() != 0 fallback=no_arguments>
            <div class="argument-choices own-line" role="group" aria-label="Arguments to check">
                <For each=move || 0..count.get() key=|index| *index let:index>
                    <Argument choices index on_submit />
                </For>
            </div>
            <p class="note own-line">
                "A ticked value is saved with the case and goes into its file. Only numbers are ticked for you, since \
                 other values may be a customer's data."
            </p>
        </Show>
    }
}

#[component]
fn Argument(choices: RwSignal<Choices>, index: usize, on_submit: Callback<()>) -> impl IntoView {
    let own = Memo::new(move |last: Option<&Option<ArgumentChoice>>| {
        choices.read().get(index).cloned().or(last.cloned().flatten())
    });
    let read = move |part: fn(&ArgumentChoice) -> String| own.read().as_ref().map(part).unwrap_or_default();
    let name = move || read(ArgumentChoice::name);
    let kind = Memo::new(move |_| own.read().as_ref().map_or(RuleKind::Equals, |choice| choice.kind));
    let is_kept = Memo::new(move |_| own.read().as_ref().is_some_and(|choice| choice.is_kept));
    let change =
        move |change: &dyn Fn(&mut ArgumentChoice)| choices.write().get_mut(index).into_iter().for_each(change);
    let choose_kind = move |event| {
        let chosen = RuleKind::ALL.into_iter().find(|kind| kind.label() == event_target_value(&event));
        change(&|choice| choice.kind = chosen.unwrap_or(RuleKind::Equals));
    };
    let option = move |own: RuleKind| view! { <option prop:selected=move || kind.get() == own>{own.label()}</option> };
    let input =
        move |label: &'static str, value: fn(&ArgumentChoice) -> String, set: fn(&mut ArgumentChoice, String)| {
            view! {
                <input
                    type="text"
                    dir="auto"
                    autocomplete="off"
                    aria-label=move || format!("{label} of {}", name())
                    prop:value=move || read(value)
                    on:input=move |event| change(&|choice| set(choice, event_target_value(&event)))
                    on:keydown=on_press(move |press| {
                        if press.name() == "Enter" {
                            press.take();
                            on_submit.run(());
                        }
                    })
                />
            }
        };
    let values = move || {
        let first = move |label| input(label, |choice| choice.text.clone(), |choice, text| choice.text = text);
        match kind.get() {
            RuleKind::Equals => first("Value").into_any(),
            RuleKind::OneOf => first("Values").into_any(),
            RuleKind::Range => view! {
                {first("Least value")}
                <span class="note">"and"</span>
                {input("Greatest value", |choice| choice.upper.clone(), |choice, text| choice.upper = text)}
            }
            .into_any(),
        }
    };
    view! {
        <Checkbox
            label=Signal::derive(name)
            checked=is_kept
            on_change=move |is_kept| change(&|choice| choice.is_kept = is_kept)
        />
        <Show
            when=move || is_kept.get()
            fallback=move || view! { <bdi class="muted seen">{move || read(|choice| choice.text.clone())}</bdi> }
        >
            <div class="rule">
                <select aria-label=move || format!("Rule for {}", name()) on:change=choose_kind>
                    {RuleKind::ALL.map(option)}
                </select>
                {values}
            </div>
        </Show>
    }
}
