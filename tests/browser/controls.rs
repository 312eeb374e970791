use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{HtmlInputElement, KeyboardEvent, KeyboardEventInit, MouseEvent, MouseEventInit};
use widgets::{
    button::Button,
    dialog::{DialogOutlet, Dialogs, Question},
    fields::Checkbox,
    text_fields::TextBox,
};

use crate::stage::{Stage, settle};

fn counter() -> (ArcRwSignal<u32>, impl Fn() + Clone + Send + Sync + 'static) {
    let count = ArcRwSignal::new(0);
    (count.clone(), move || *count.write() += 1)
}

#[wasm_bindgen_test]
async fn a_double_click_counts_once() {
    let (clicks, add) = counter();
    let stage = Stage::show(|| {
        view! {
            <Button once=true on_click=add>
                "Approve"
            </Button>
        }
    })
    .await;
    for detail in [1, 2] {
        let init = MouseEventInit::new();
        init.set_detail(detail);
        init.set_bubbles(true);
        stage.all("button")[0]
            .dispatch_event(&MouseEvent::new_with_mouse_event_init_dict("click", &init).unwrap())
            .unwrap();
    }
    assert_eq!(clicks.get_untracked(), 1);
}

#[wasm_bindgen_test]
async fn an_unavailable_button_does_nothing_and_stays_focusable() {
    let (clicks, add) = counter();
    let stage = Stage::show(|| {
        view! {
            <Button unavailable=true on_click=add>
                "Send"
            </Button>
        }
    })
    .await;
    stage.click("button[aria-disabled=true]:not([disabled])").await;
    assert_eq!(clicks.get_untracked(), 0);
}

#[wasm_bindgen_test]
async fn only_ctrl_or_cmd_with_enter_submits() {
    let (sent, add) = counter();
    let view = || view! { <TextBox label="Message" value="" on_edit=|_: String| () on_submit=add /> };
    let stage = Stage::show(view).await;
    for (ctrl, meta, composing, expected) in
        [(false, false, false, 0), (true, false, true, 0), (true, false, false, 1), (false, true, false, 2)]
    {
        let init = KeyboardEventInit::new();
        init.set_key("Enter");
        init.set_bubbles(true);
        init.set_ctrl_key(ctrl);
        init.set_meta_key(meta);
        init.set_is_composing(composing);
        stage.all("textarea")[0]
            .dispatch_event(&KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap())
            .unwrap();
        assert_eq!(sent.get_untracked(), expected);
    }
}

#[wasm_bindgen_test]
async fn a_box_that_needs_confirming_stays_ticked_until_it_is_confirmed() {
    let stage = Stage::show(|| {
        let (held, dialogs) = (RwSignal::new(true), Dialogs::default());
        provide_context(dialogs);
        let question = || Question { title: "Sure?", text: String::new(), action: "Turn off" };
        let ask = move |_: bool| dialogs.confirm(question(), move || held.set(false));
        view! {
            <Checkbox label="Hold" checked=held on_change=ask />
            <DialogOutlet />
        }
    })
    .await;
    let is_ticked = || stage.all("input")[0].unchecked_ref::<HtmlInputElement>().checked();
    for (choice, stays_ticked) in [("dialog[open] button:first-child", true), ("dialog[open] .danger", false)] {
        stage.click("input").await;
        settle().await;
        assert!(is_ticked());
        stage.click(choice).await;
        assert_eq!((is_ticked(), stage.all("dialog").len()), (stays_ticked, 0));
    }
}
