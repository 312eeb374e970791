//! A case's further turns in its dialog, each with its message and its checks.

use leptos::prelude::*;
use model::cases::{Evidence, Example, ExampleRole, FurtherTurn, MOST_FURTHER_TURNS};
use platform::{focus::focus, page::after_render};
use widgets::{button::Button, text_fields::TextBox};

use super::{CheckEditor, NO_ORIGINAL, TypedCheck};

#[component]
pub fn FurtherTurns(
    turns: RwSignal<Vec<FurtherTurn>>,
    /// Gives what happened in answer to the last of these turns.
    examples: Callback<Vec<FurtherTurn>, Vec<Example>>,
    /// The real turns, from the case's first on.
    originals: Memo<Vec<Evidence>>,
    typed: TypedCheck,
    on_submit: Callback<()>,
) -> impl IntoView {
    let count = Memo::new(move |_| turns.read().len());
    let real_words = move |index: usize| Memo::new(move |_| Some(originals.read().get(index + 1)?.sent.clone()));
    let add = move || {
        turns.write().push(FurtherTurn::default());
        after_render(|| focus(".further-turn:not(:has(+ .further-turn)) textarea"));
    };
    view! {
        <For each=move || 0..count.get() key=|index| *index let:index>
            <Turn turns index examples real_words=real_words(index) typed on_submit />
        </For>
        <div class="inline">
            <Button class="small" unavailable=Signal::derive(move || count.get() >= MOST_FURTHER_TURNS) on_click=add>
                "Add a further turn"
            </Button>
            <span class="note">
                {move || match count.get() {
                    0 => "Such as the customer's “Yes, go ahead”, with checks of its own.",
                    _ => "Up to five. Each is a real run, and its message is saved with the case.",
                }}
            </span>
        </div>
    }
}

#[component]
fn Turn(
    turns: RwSignal<Vec<FurtherTurn>>,
    index: usize,
    examples: Callback<Vec<FurtherTurn>, Vec<Example>>,
    real_words: Memo<Option<String>>,
    typed: TypedCheck,
    on_submit: Callback<()>,
) -> impl IntoView {
    let own = Memo::new(move |_| turns.read().get(index).cloned().unwrap_or_default());
    let change = move |turn: FurtherTurn| turns.write().get_mut(index).into_iter().for_each(|own| *own = turn.clone());
    let examples = Memo::new(move |_| examples.run(turns.read().iter().take(index + 1).cloned().collect()));
    let remove = move || {
        if index < turns.read_untracked().len() {
            turns.write().remove(index);
        }
    };
    let use_real_words =
        move || change(FurtherTurn { text: real_words.get_untracked().unwrap_or_default(), ..own.get_untracked() });
    let lacks_an_original = move || {
        !own.read().expect.is_empty() && examples.read().iter().all(|example| example.role != ExampleRole::Original)
    };
    let name = format!("Turn {}", index + 2);
    view! {
        <div class="further-turn stack" role="group" aria-label=name.clone()>
            <div class="inline spread">
                <h3>{name.clone()}</h3>
                <Button class="small quiet" once=true on_click=remove>
                    "Remove this turn"
                </Button>
            </div>
            <TextBox
                label="Then the customer says"
                value=move || own.read().text.clone()
                on_edit=move |text| change(FurtherTurn {
                    text,
                    ..own.get_untracked()
                })
                on_submit
            />
            <Show when=move || own.read().text.is_empty() && real_words.read().is_some()>
                <div class="inline">
                    <Button class="small" on_click=use_real_words>
                        "Use the customer's real next message"
                    </Button>
                </div>
            </Show>
            <CheckEditor
                checks=Memo::new(move |_| own.read().expect.clone())
                on_change=move |expect| change(FurtherTurn {
                    expect,
                    ..own.get_untracked()
                })
                examples
                typed
            />
            <Show when=lacks_an_original>
                <p class="note">{NO_ORIGINAL}</p>
            </Show>
        </div>
    }
}
