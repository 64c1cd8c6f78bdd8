use crate::orders::blocks::{self, Header};
use crate::orders::body::Body;

#[test]
fn a_header_is_found_however_it_is_worded() {
    let read = |text: &str| {
        blocks::read(&Body::plain(text))
            .blocks
            .into_iter()
            .map(|block| (block.header, block.lines.join("|")))
            .collect::<Vec<_>>()
    };
    let orders = |plus| vec![(Header::Orders { turn: 1, plus }, "Орда на B1".to_owned())];
    for header in [
        "Заявка на 1 ход\n",
        "Ход 1. Заявка\n",
        "Приказы на первый ход:\n",
        "Turn 1 orders\n",
        "[b]Заявка орков на ход №1[/b]\n",
        "[spoiler]Заявка на 1-й ход: ",
        "Светало.\nХод 1\n",
        "1 ход ",
        "х1\n",
        "Орки, ход 1: ",
    ] {
        assert_eq!(read(&format!("{header}Орда на B1")), orders(false), "{header}");
    }
    assert_eq!(read("Дополнение к заявке на 1 ход\nОрда на B1"), orders(true));
    assert_eq!(read("Ход 1: всё тихо у B2.\nORDERS 1\nОрда на B1"), orders(false));
    assert_eq!(read("Орки, ход 1\nОрда на B1"), orders(false));
    assert_eq!(read("Орда на B1\nЭто ход 1"), orders(false));
    assert_eq!(read("ход 1 пропускаю").len(), 1);
    for talk in [
        "Turn 2 results\nAlpha holds B3",
        "Map before turn 3\nsee above",
        "I have been at this for a long while, and I think that nobody here has seen such a game in 5-10 years. I won.",
        "Заявку на 1 ход пришлю завтра",
        "Заявка на 1 ход будет вечером, не теряйте",
        "Когда сыграем бой 3-1?",
        "Ход 3 выдался тяжёлым, все устали",
    ] {
        assert_eq!(read(talk), [], "{talk}");
    }
    assert_eq!(read("БОЙ 1-1 подтверждаю K7MX")[0].0, Header::Battle { battle: "1-1".into() });
}
