//! The first release's forms were command lines: `words`, then each `arg`, then options such as `--email`.
//! A page from then may still be open, so they are given the names that the fields have now.

/// Each command that had arguments, and their names in order.
const ARGUMENTS: [(&str, &[&str]); 25] = [
    ("approve", &["code"]),
    ("deadline", &["until"]),
    ("submit", &["player"]),
    ("accept-late", &["number"]),
    ("undo", &["number"]),
    ("battle uphold", &["player"]),
    ("battle forfeit", &["winner"]),
    ("application add", &["army"]),
    ("application accept", &["number"]),
    ("application decline", &["number"]),
    ("contact", &["player"]),
    ("replace", &["player"]),
    ("award", &["player", "level"]),
    ("retire", &["player"]),
    ("resend", &["player"]),
    ("revoke", &["player"]),
    ("set treasury", &["player", "points"]),
    ("set owner", &["territory", "player"]),
    ("set building", &["territory", "building"]),
    ("set unit", &["player", "group", "description"]),
    ("set no-unit", &["player", "unit"]),
    ("set group", &["player", "group", "territory"]),
    ("set no-group", &["player", "group"]),
    ("set retreat", &["player", "group", "territory"]),
    ("set citadel", &["player", "territory"]),
];
const SWITCHES: [(&str, &str); 3] = [("--remove", "remove_it"), ("--unread", "unread_too"), ("--yes", "understood")];

/// Nothing, for a form that has no `words`.
pub fn named_fields(fields: &[(String, String)]) -> Vec<(String, String)> {
    let all = |name: &'static str| fields.iter().filter(move |(field, _)| field == name).map(|(_, value)| value.trim());
    let words: Vec<&str> = all("words").flat_map(str::split_whitespace).collect();
    let (command, mut named, rest) = match words[..] {
        [] => return Vec::new(),
        ["battle", battle, how, ref rest @ ..] => (format!("battle {how}"), vec![("battle", battle.to_owned())], rest),
        ["rollback", turn, phase, ref rest @ ..] => {
            ("rollback".into(), vec![("back_to", format!("{turn} {phase}"))], rest)
        }
        ["resume", "--unsent", unsent] => ("resume".into(), vec![("unsent", unsent.to_owned())], &[][..]),
        ["set", "quest", ..] => {
            ("set quest".into(), Vec::from_iter(all("arg").take(1).map(|one| ("player", one.into()))), &[][..])
        }
        [first @ ("set" | "application"), second, ref rest @ ..] => (format!("{first} {second}"), Vec::new(), rest),
        [first, ref rest @ ..] => (first.into(), Vec::new(), rest),
    };
    let mut names = ARGUMENTS.iter().filter(|(known, _)| *known == command).flat_map(|(_, names)| *names);
    for argument in rest.iter().copied().chain(all("arg")) {
        let switch = SWITCHES.iter().find(|(flag, _)| *flag == argument).map(|(_, name)| name);
        named.extend(switch.or_else(|| names.next()).map(|name| (*name, argument.to_owned())));
    }
    named.push(("command", command));
    let options =
        fields.iter().filter_map(|(name, value)| Some((name.strip_prefix("--")?.replace('-', "_"), value.clone())));
    named.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(options).collect()
}

#[cfg(test)]
mod tests {
    use crate::web::fields::Fields;

    #[test]
    fn they_build_the_commands_that_they_did() {
        for (form, expected) in [
            (
                "words=battle+3-1+forfeit&arg=-%3DKain%3D-",
                r#"Settle { battle: "3-1", how: Forfeit { winner: "-=Kain=-" } }"#,
            ),
            ("words=rollback&words=2+battles&arg=--yes", "RollBack { turn: 2, phase: Battles, confirmed: true }"),
            ("words=resume+--unsent+drop", "Resume { unsent: Some(Drop) }"),
            ("words=set+owner&arg=A1&arg=", r#"Correct(Owner { territory: "A1", player: None })"#),
            ("words=award&arg=Orks&arg=gold&--bonus=5", r#"Award { player: "Orks", medal: Gold, bonus: Some(5) }"#),
        ] {
            let fields = Fields::new(url::form_urlencoded::parse(form.as_bytes()).into_owned().collect());
            assert_eq!(format!("{:?}", fields.command().unwrap()), expected);
        }
    }
}
