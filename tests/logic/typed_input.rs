//! What people paste, configure and post from a host page.

use model::{config::Config, credentials::Credentials, embed::FromHost, preferences::Theme};

fn api_base(value: &str) -> Result<String, String> {
    Config::parse(&format!("{{\r\n  \"apiBase\": \"{value}\"\r\n}}\r\n")).map(|config| config.api_base)
}

fn from_host(fields: &[(&str, &str)]) -> Option<FromHost> {
    FromHost::parse(&|key| fields.iter().find(|(name, _)| *name == key).map(|(_, value)| (*value).to_owned()))
}

#[test]
fn padding_around_a_token_or_workspace_is_dropped() {
    for token in [" fx_pat_1 ", "fx_pat_1\r\n", "Bearer fx_pat_1", " bearer  fx_pat_\n1", "\u{200b}fx_pat_1"] {
        let credentials = Credentials::parse(" acme\t", token).unwrap();
        assert_eq!((credentials.workspace.as_str(), credentials.token.as_str()), ("acme", "fx_pat_1"));
    }
}

#[test]
fn credentials_that_cannot_work_say_why() {
    for (workspace, token, part) in
        [(" ", "t", "slug"), ("..", "t", "slug"), ("w", "Bearer ", "a token"), ("w", "fx…", "in full")]
    {
        assert!(Credentials::parse(workspace, token).err().unwrap().contains(part));
    }
}

#[test]
fn an_api_base_may_end_in_a_slash_or_be_the_pages_own_origin() {
    assert_eq!(api_base("https://api.example/"), Ok("https://api.example".into()));
    assert_eq!(api_base("/"), Ok(String::new()));
}

#[test]
fn an_index_page_or_an_empty_object_gives_the_defaults() {
    for text in ["\n<!doctype html>", "{}", r#"{"apiBase":null,"note":1}"#] {
        assert_eq!(Config::parse(text), Ok(Config::default()));
    }
}

#[test]
fn a_broken_config_names_the_file_and_falls_back_to_no_api() {
    for text in
        ["", r#"{"apiBase":"/",}"#, "[]", r#"{"apiBase":7}"#, r#"{"api_base":"/"}"#, r#"{"embedOrigins":["*"]}"#]
    {
        assert!(Config::parse(text).unwrap_err().contains("config.json"), "{text}");
    }
    for value in ["", "api.example", "//api.example", "https://", "javascript://x", "https://a.example@b.example"] {
        assert!(api_base(value).unwrap_err().contains("config.json"), "{value}");
    }
}

#[test]
fn embed_origins_take_the_form_that_browsers_report() {
    let config = Config::parse(r#"{"embedOrigins":["HTTPS://Host.example:443/","http://localhost:8080"]}"#).unwrap();
    assert_eq!(config.embed_origins, ["https://host.example", "http://localhost:8080"]);
}

#[test]
fn console_links_encode_their_ids() {
    let config = Config::parse(r#"{"consoleUrl":"https://c.example/"}"#).unwrap();
    let (workspace, agent) = (&"w".into(), &"a/b".into());
    assert_eq!(
        config.run_link(workspace, agent, &"r&".into()),
        "https://c.example/agents/a%2Fb?tab=executions&id=r%26&workspace=w"
    );
    assert_eq!(config.editor_link(workspace, agent), "https://c.example/agents/a%2Fb/editor?workspace=w");
}

#[test]
fn a_hosts_messages_are_read_and_others_are_ignored() {
    let auth = from_host(&[("type", "retake:auth"), ("workspace", "demo"), ("token", "Bearer demo")]);
    assert!(matches!(auth, Some(FromHost::Auth(Ok(credentials), _)) if credentials == Credentials::demo()));
    let navigate = from_host(&[("type", "retake:navigate"), ("route", "#/w/agents")]);
    assert!(matches!(navigate, Some(FromHost::Navigate { route, returning: false }) if route == "/w/agents"));
    assert!(matches!(from_host(&[("type", "retake:theme"), ("theme", "dark")]), Some(FromHost::Theme(Theme::Dark))));
    assert!(from_host(&[("type", "retake:theme"), ("theme", "pink")]).or(from_host(&[("type", "other")])).is_none());
}

#[test]
fn a_date_field_takes_a_year_of_two_digits_as_this_centurys() {
    let read = |value| model::calendar::parse_field(value, &model::calendar::Utc);
    assert_eq!([read("0026-12-01T09:30"), read("2026-12-01T09:30")], [Some(crate::samples::at("2026-12-01T09:30")); 2]);
    assert_eq!([read("0202-12-01T09:30"), read("")], [None; 2]);
}

#[test]
fn a_workspace_may_be_typed_with_capitals() {
    assert!(Credentials::parse(" Demo", "demo") == Ok(Credentials::demo()));
}

#[test]
fn a_hosts_link_template_is_used_only_if_it_is_a_web_address_with_a_place_for_the_route() {
    let link = |template: &str| match from_host(&[("type", "retake:auth"), ("linkTemplate", template)]) {
        Some(FromHost::Auth(_, options)) => options.links.map(|links| links.link_to("#/w/agents?q=a&sort=runs")),
        _ => panic!(),
    };
    assert_eq!(link("https://host.example/ops#{route}").unwrap(), "https://host.example/ops#/w/agents?q=a&sort=runs");
    assert_eq!(
        link("https://h.example/?r={encodedRoute}").unwrap(),
        "https://h.example/?r=%2Fw%2Fagents%3Fq%3Da%26sort%3Druns"
    );
    assert_eq!(["", "https://host.example", "javascript:{route}", "https://h/>{route}"].map(link), [const { None }; 4]);
}

#[test]
fn plain_http_is_unencrypted_except_on_loopback() {
    let warns =
        |api: &str, page: &str| Config { api_base: api.into(), ..Config::default() }.sends_token_unencrypted(page);
    for page in ["http://ops.example", "http://10.0.0.5:8080", "http://127.0.0.1.example", "http://[2001:db8::1]"] {
        assert!(warns("", page) && !warns("https://api.example", page), "{page}");
    }
    for page in ["https://ops.example", "http://localhost:8080", "http://127.0.0.1", "http://[::1]", "http://[::1]:80"]
    {
        assert!(!warns("/proxy", page) && warns("http://api.example", page), "{page}");
    }
}

#[test]
fn a_shortcut_is_the_same_with_caps_lock_and_on_any_layout() {
    use model::keys::shortcut_name;
    for (key, code) in [("s", "KeyS"), ("S", "KeyS"), ("ы", "KeyS"), ("ד", "KeyS"), ("s", "Semicolon")] {
        assert_eq!(shortcut_name(key, code), "s");
    }
    assert_eq!(
        [shortcut_name("o", "KeyS"), shortcut_name("/", "KeyQ"), shortcut_name("End", "End")],
        ["o", "/", "End"]
    );
}

#[test]
fn a_huge_name_is_not_echoed_whole() {
    use model::cases::file;
    let huge = "ש".repeat(500_000);
    let file = |agent: &str, case: &str| {
        format!(r#"{{"format":"retake-cases","version":1,"agent":"{agent}","cases":[{case}]}}"#)
    };
    let case = |check: &str| format!(r#"{{"id":"a","name":"a","topic":"t","message":"1","expect":[{check}]}}"#);
    let texts =
        [file(&huge, ""), file("a", &format!(r#"{{"{huge}":1}}"#)), file("a", &case(&format!(r#"{{"{huge}":1}}"#)))];
    let refusals = texts.map(|text| file::read(text.as_bytes(), &"a".into()).unwrap_err());
    let of_link = crate::samples::query(&format!("revision={huge}")).revision().unwrap_err();
    assert!(refusals.iter().chain([&of_link]).all(|refusal| refusal.chars().count() < 500));
    assert!(refusals[1].contains("at line 1"), "the place of the mistake stays");
}

#[test]
fn a_character_with_no_shape_is_named() {
    use model::invisible::named;
    assert_eq!(named("60\u{a0}days\u{200b} ok\n"), "60⟨U+00A0 no-break space⟩days⟨U+200B zero-width space⟩ ok\n");
}
