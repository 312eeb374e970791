use leptos::prelude::*;
use platform::text::{head, preview, words};
use wasm_bindgen_test::wasm_bindgen_test;
use widgets::{
    diff::{Layout, TextDiff, ToolDiff},
    message_text::{MessageText, PlainText, Sought},
};

use crate::stage::Stage;

const HEBREW: &str = "ההזמנה #A-123 לא הגיעה!";

fn prose(text: &str) -> impl IntoView + use<> {
    view! { <MessageText text /> }
}

fn direction(element: &web_sys::Element) -> String {
    window().get_computed_style(element).unwrap().unwrap().get_property_value("direction").unwrap()
}

#[wasm_bindgen_test]
async fn markup_script_links_and_images_stay_visible_text() {
    let stage =
        Stage::show(|| prose("<img src=x onerror=alert(1)>\n\n[a](javascript:alert(1)) ![x](/p.png?d=secret)")).await;
    assert!(stage.all("img, a, script").is_empty());
    for visible in ["<img src=x onerror=alert(1)>", "javascript:alert(1)", "Image not loaded"] {
        assert!(stage.text().contains(visible), "{visible}");
    }
}

#[wasm_bindgen_test]
async fn markdown_becomes_elements_and_links_leak_no_referrer() {
    let stage = Stage::show(|| prose("**Two** ways:\n\n3. [help](https://example.com)\n7. `code`")).await;
    assert_eq!(stage.texts("strong"), ["Two"]);
    assert_eq!(stage.texts("ol li"), ["3. help", "7. code"]);
    assert_eq!(stage.all("a")[0].get_attribute("rel").unwrap(), "noopener noreferrer");
}

#[wasm_bindgen_test]
async fn a_huge_message_is_collapsed_with_its_size_and_opens_in_steps() {
    let stage = Stage::show(|| prose(&"word ".repeat(1_000_000))).await;
    assert!(stage.text().contains("of 5.0 MB") && stage.text().len() < 1_000);
    stage.click("button").await;
    assert!((90_000..110_000).contains(&stage.text().len()));
}

#[wasm_bindgen_test]
async fn ten_thousand_nested_quotes_are_shown_plainly() {
    let stage = Stage::show(|| prose(&(">".repeat(10_000) + " deep"))).await;
    assert!(stage.all("blockquote").is_empty());
    assert!(stage.text().contains("nested over 32 levels"));
}

fn sought(needle: &str) -> Sought {
    Sought { needle: needle.into(), ..Sought::default() }
}

#[wasm_bindgen_test]
async fn search_hits_are_marked_in_any_letter_case() {
    let stage = Stage::show(|| view! { <MessageText text="Refund the **REFUND**" sought=sought("refund") /> }).await;
    assert_eq!(stage.texts("mark"), ["Refund", "REFUND"]);
}

#[wasm_bindgen_test]
async fn plain_text_is_never_read_as_markdown() {
    const TYPED: &str = "60*45*15 _B92_\n2. blue\n5. green\n> 80\n[Booking]: K-2291";
    let stage = Stage::show(|| view! { <PlainText text=TYPED /> }).await;
    assert_eq!((stage.texts("*"), stage.text()), (vec![TYPED.to_owned()], TYPED.to_owned()));
}

#[wasm_bindgen_test]
async fn a_reply_switches_to_its_raw_text_and_back() {
    let stage = Stage::show(|| prose("**30** days")).await;
    for shown in ["**30** days", "30 days"] {
        stage.click("[aria-label='Raw text']").await;
        assert_eq!(stage.text(), shown);
    }
}

#[wasm_bindgen_test]
async fn a_match_is_shown_in_an_address_and_at_the_end_of_a_collapsed_message() {
    let long = "word ".repeat(200_000) + "Café";
    for text in ["[a](https://example.com/Café)".to_owned(), long] {
        let stage = Stage::show(|| view! { <MessageText text sought=sought("cafe") /> }).await;
        assert_eq!(stage.texts("mark"), ["Café"]);
        assert!(stage.text().len() < 2_000);
    }
}

#[wasm_bindgen_test]
async fn a_diff_says_formatting_only_just_where_the_meaning_is_the_same() {
    for (old, new, is_formatting) in [
        ("~~$90~~ $70", "$90 ~~$70~~", false),
        ("1. Pack\n2. Post", "1. Pack\n5. Post", false),
        ("* **30** days\n* free", "- 30 days\n\n- free", true),
    ] {
        let stage =
            Stage::show(move || view! { <TextDiff old_name="Old" old new_name="New" new layout=Layout::Inline /> })
                .await;
        assert_eq!(stage.text().contains("formatting only"), is_formatting, "{old}");
    }
}

#[wasm_bindgen_test]
async fn right_to_left_text_turns_itself_and_not_the_layout() {
    let stage = Stage::show(|| {
        view! {
            <TextDiff
                old_name="Old"
                old=HEBREW
                new_name="New"
                new=HEBREW.replace("לא ", "")
                layout=Layout::SideBySide
            />
        }
    })
    .await;
    assert_eq!(stage.all(".plain").iter().map(|side| direction(side)).collect::<Vec<_>>(), ["rtl", "rtl"]);
    assert_eq!(direction(&stage.all(".diff-sides")[0]), "ltr");
}

#[wasm_bindgen_test]
async fn a_diff_uses_ins_and_del_in_both_layouts() {
    for layout in [Layout::SideBySide, Layout::Inline] {
        let stage = Stage::show(move || {
            view! {
                <TextDiff
                    old_name="Old"
                    old="You have **30** days 👨‍👩‍👧"
                    new_name="New"
                    new="You have 60 days 👨‍👩‍👧"
                    layout
                />
            }
        })
        .await;
        assert_eq!((stage.texts("del"), stage.texts("ins")), (vec!["30".to_owned()], vec!["60".to_owned()]));
    }
}

#[wasm_bindgen_test]
async fn a_missing_trace_is_not_shown_as_no_tools() {
    let stage =
        Stage::show(|| view! { <ToolDiff baseline="production" theirs=None ours=vec!["crm__refund".into()] /> }).await;
    assert!(stage.text().contains("cannot be compared") && !stage.text().contains("Added"));
}

#[wasm_bindgen_test]
fn a_preview_cuts_no_character_in_half() {
    for character in ["😀", "👨‍👩‍👧", "e\u{301}"] {
        for most_bytes in 0..60 {
            assert_eq!(head(&character.repeat(200), most_bytes), character.repeat(most_bytes / character.len()));
        }
    }
    assert_eq!([preview("a\n\n b", 9), preview("one two", 3)], ["a b", "one…"]);
}

#[wasm_bindgen_test]
fn words_are_found_without_spaces_and_an_emoji_stays_whole() {
    assert_eq!(words("Hi 👨‍👩‍👧, there", 4), ["Hi", " ", "👨‍👩‍👧", ","]);
    let japanese = words("返品は明日です", 99);
    assert!(japanese.len() > 2 && japanese.concat() == "返品は明日です", "{japanese:?}");
}
