//! Players who write as they would to a person, and what they are written back.

use super::*;

const LIST: &str = "Записываюсь!\nРаса: орки\nИстория: банда с астероида.\nХК: Вожак, клешня - 135\nТрупсы: 20 парней - 200\nТрупсы: Стрелки + Трак - 210";

async fn signing_up() -> Table {
    let mut table = Table::with("map = 'city field city'", |_| ()).await;
    table.wait_minutes(1).await;
    table
}

#[tokio::test]
async fn a_list_with_no_header_is_an_application_and_its_questions_can_be_answered_alone() {
    let mut table = signing_up().await;
    table.post(SPECTATOR, "А база правда стоит 400?").await;
    assert_eq!(table.status().applications, 0);
    table.post(SPECTATOR, LIST).await;
    let receipt = table.messages_to(SPECTATOR, "3 отряда на 545 очков").remove(0);
    assert!(receipt.contains("клешня") && receipt.contains("бесплатное улучшение") && receipt.contains("транспорт"));
    assert!(!table.posts_with("Найдено отрядов: 3")[0].contains("Вожак"));
    assert!(table.accept_first_application("A1", None).is_err());

    table.message(SPECTATOR, "улучшение Живучий\n6: 10 моделей\n6: транспорт 40").await;
    assert!(table.mail("gm", "4 units").contains("банда с астероида"));
    table.accept_first_application("A1", Some("third@example.org")).unwrap();
    table.command("start").unwrap();
    table.wait_minutes(11).await;
    let report = table.mail("third", "ваша армия к началу");
    assert!(report.contains("Живучий; клешня") && report.contains("транспорт «Трак»"), "{report}");
    assert_eq!(table.status().applications, 0);
}

#[tokio::test]
async fn a_list_can_come_as_a_mails_attachment_and_another_file_is_refused() {
    let mut table = signing_up().await;
    let headers = "From: new@example.org\nSubject: list\nContent-Type: multipart/mixed; boundary=b";
    let with_file = |file: &str| {
        format!(
            "--b\n\nHere it is.\n--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=a.ros\n\n{file}\n--b--\n"
        )
    };
    table.receive(headers, &with_file("<html></html>")).await;
    table.mail("new", "no army list was found");
    table.receive(headers, &with_file(include_str!("../../../tests/lists/battlescribe.ros"))).await;
    assert!(!table.mail("new", "4 units were found").contains("Ash"));
    assert!(table.mail("gm", "Ash Captain").contains("Power Blade"));
    table.receive("From: new@example.org\nSubject: Re: list", "Champion").await;
    table.accept_first_application("A1", Some("new@example.org")).unwrap();
    assert_eq!(table.army("new").treasury, 1500 - 520);
}

#[tokio::test]
async fn orders_in_prose_are_obeyed_and_answered_in_their_language() {
    let mut table = Table::new().await;
    table
        .post(
            ORKS,
            "Заявка на 1 ход\nВааагх, мы идём!\nДоход 250, казна 300.\nHorde топает на С1, строю аванпост на Д1.",
        )
        .await;
    let receipt = table.mail("orks", "приказы получены");
    for words in ["движение Horde C1", "строить аванпост D1", "подсчёт расходится", "Не принято за приказ"]
    {
        assert!(receipt.contains(words), "{words} in {receipt}");
    }
    table.post(GUARD, "Hammer marches to A1.").await;
    table.mail("guard", "no line above it names the turn");
    table.pass_the_deadline().await;
    assert!(table.mail("gm", "awaits").contains("Hammer marches to A1"));
    table.approve().await;
    assert_eq!((table.position("Orks"), table.position("Guard")), ("C1".into(), "B1".into()));
    table.assert_replays(1);
}

#[tokio::test]
async fn a_receipt_leads_with_the_first_cause_and_suggests_only_what_would_do() {
    let mut table = Table::new().await;
    table
        .post(
            GUARD,
            "ORDERS 1\nform Anvil line\nrecruit Anvil Guns troops 100 pts\nmove Anvil B1\nrepair Frist\nhold Hamer",
        )
        .await;
    let receipt = table.mail("guard", "orders received");
    assert!(receipt.find("Mend this line first").unwrap() < receipt.find("✗").unwrap(), "{receipt}");
    assert_eq!(receipt.matches("depends on a refused line").count(), 2, "{receipt}");
    assert!(receipt.contains("“Hammer”?") && !receipt.contains("“First”?"), "{receipt}");
}

#[tokio::test]
async fn the_five_questions_are_answered_privately_and_only_when_asked_privately() {
    let mut table = Table::new().await;
    table.post(GUARD, "status").await;
    assert!(table.mails("guard", "where you stand").is_empty());
    table.message(GUARD, "ORDERS 1\nmove Ghosts B1").await;
    for (word, answer) in [
        ("Status?", "Ghosts B1"),
        ("army", "Snipers"),
        ("map", "Your land: A1, B1"),
        ("prices", "Spaceport: 800"),
        ("help", "in your own words"),
        ("Цены", "Космопорт: 800"),
    ] {
        let before = table.mails("guard", answer).len();
        table.message(GUARD, word).await;
        assert_eq!(table.mails("guard", answer).len(), before + 1, "{word}");
    }
    table.message(SPECTATOR, "army").await;
    assert!(table.messages_to(SPECTATOR, "").is_empty() && table.posts_with("Snipers").is_empty());
}

#[tokio::test]
async fn one_word_that_quotes_nothing_confirms_the_version_that_its_subject_names() {
    for language in ["en", "ru"] {
        let mut table = battles::at_battle().await;
        table.command(&format!("contact|Orks|--language|{language}")).unwrap();
        let mut subjects = Vec::new();
        for lost in [6, 2] {
            table.post(GUARD, &format!("BATTLE 1-1\nwinner Guard\nBoyz lost {lost}")).await;
            let title = table.mail("orks", "1-1").lines().next().unwrap().to_owned();
            subjects
                .push(format!("From: orks@example.org\nSubject: Re: {title} [{}]", table.secrets("Orks").reply_key));
        }
        table.receive(&subjects[0], "Подтверждаю").await;
        assert_eq!(table.status().draft, None, "that version has been replaced");
        table.reply_as("Orks", "Подтверждаю").await;
        let code = subjects[1].split(": ").last().unwrap().split(' ').nth(1).unwrap();
        let advice = table.mails("orks", "").pop().unwrap();
        assert!(advice.contains(" 1-1\n") && advice.contains(&format!(" {code}\n")), "{advice}");
        table.receive(&subjects[1], "Подтверждаю").await;
        assert!(table.status().draft.is_some());
    }
}

#[tokio::test]
async fn a_report_in_prose_is_confirmed_by_one_word_in_reply_and_later_talk_leaves_it_so() {
    let mut table = battles::at_battle().await;
    table
        .post(GUARD, "Отыграли бой 1-1, я победил! Мои потери: First -3. У противника Boyz потеряли 6 и бежали.")
        .await;
    let offer = table.mail("orks", "\nconfirm ");
    table.reply_as("Orks", "Подтверждаю").await;
    table.mail("orks", "какой отчёт вы подтверждаете");
    let quoted: String = offer.lines().map(|line| format!("\n> {line}")).collect();
    table.reply_as("Orks", &format!("Подтверждаю\n{quoted}")).await;
    table.post(ORKS, "Да, 1-1 я проиграл. Обидно.").await;
    table.approve().await;
    assert_eq!(table.army("Guard").groups[0].units[1].lost, 3);
    let post = table.posts_with("won battle 1-1").remove(0);
    let places = ["won battle", "By income", "Orders are", "Losses in battle", "turn1/retreat", "SHA-256"]
        .map(|words| post.find(words));
    assert!(places.iter().flatten().is_sorted() && places.iter().flatten().count() >= 5, "{post}");
    table.assert_replays(2);
}

#[tokio::test]
async fn a_quiet_turn_brings_one_receipt_and_one_report_and_quick_edits_merge() {
    let mut table = Table::new().await;
    table.rewrite("config.toml", "600", "10");
    table.restart();
    let before = table.mails("guard", "").len();
    let post = table.board.post(GUARD, "ORDERS 1\nhold");
    for text in ["build outpost A1", "build outpost B1", "move Hammer A1"] {
        table.wait_until(table.now() + Span::from_secs(15)).await;
        table.board.edit(post, &format!("ORDERS 1\n{text}"));
    }
    table.wait_minutes(3).await;
    let receipts = table.mails("guard", "orders received");
    assert!(
        receipts.len() == 2 && receipts[1].contains("move Hammer A1") && !receipts[1].contains("outpost"),
        "{receipts:?}"
    );
    table.finish_stage().await;
    assert_eq!(table.mails("guard", "").len(), before + 3);
}

#[tokio::test]
async fn the_draft_mail_is_short_and_a_correction_sends_only_the_difference() {
    let mut table = Table::new().await;
    table.post(GUARD, "ORDERS 1\nmove Hammer C1").await;
    table.pass_the_deadline().await;
    let draft = table.mail("gm", "awaits");
    assert!(
        draft.contains("Guard took C1") && !draft.contains("Snipers") && draft.split_whitespace().count() < 200,
        "{draft}"
    );
    let gift = crate::cli::gm::parse("set|treasury|Guard|+40".split('|'));
    changes::command(&table.process.campaign, table.now(), &gift, &Reason::Given { text: "a fine story".into() })
        .unwrap();
    table.wait_minutes(1).await;
    let change = table.mail("gm", "Only this has changed");
    assert!(change.contains(&table.code()) && change.contains("+40") && !change.contains("took C1"), "{change}");
    table.approve().await;
    let report = table.mail("guard", "(a fine story): +40");
    assert!(report.contains(": 0\n- Income: +250") && report.contains("290 pts"), "{report}");
    assert!(table.posts_with("fine story").is_empty() && table.mails("orks", "fine story").is_empty());
}

#[tokio::test]
async fn what_was_sent_before_the_gm_ends_a_turn_counts() {
    let mut table = Table::new().await;
    let post = table.post(GUARD, "ORDERS 1\nhold").await;
    table.board.edit(post, "ORDERS 1\nmove Hammer C1");
    table.command("resolve").unwrap();
    table.jump_to(table.now() + Span::from_secs(5));
    table.wait_minutes(11).await;
    table.approve().await;
    assert_eq!(table.position("Guard"), "C1");
}

#[tokio::test]
async fn the_gms_story_keeps_its_formatting_and_cannot_swallow_the_results() {
    let mut table = Table::new().await;
    table.execute(&GmCommand::Story { text: "[b]Dawn[/b] came. [quote]And so".into() }).unwrap();
    table.finish_stage().await;
    let post = table.posts_with("Dawn").remove(0);
    assert!(post.contains("[b]Dawn[/b] came.") && !post.contains("[quote]And"), "{post}");
}

#[tokio::test]
async fn a_code_that_comes_back_by_mail_is_told_where_to_go() {
    let mut table = Table::with_mailbox().await;
    table.message(SPECTATOR, "email new@example.org").await;
    table.receive("From: new@example.org\nSubject: Re: code", "Here it is").await;
    table.mail("new", "must come from your forum account");
}

#[tokio::test]
async fn a_draft_offers_approval_by_post_only_if_the_gms_account_is_known() {
    for is_known in [true, false] {
        let mut table = Table::new().await;
        if !is_known {
            table.rewrite("config.toml", "account_id", "# account_id");
            table.restart();
        }
        table.pass_the_deadline().await;
        assert_eq!(table.mail("gm", "awaits").contains("post this line"), is_known);
    }
}

#[tokio::test]
async fn answers_that_are_joined_keep_their_map() {
    let mut table = Table::new().await;
    for question in ["map", "status", "army", "prices"] {
        table.board.send(GUARD, demo::DAEMON, question);
    }
    table.jump_to(table.now() + Span::from_mins(11));
    while table.process.step_forum().await.is_none() {}
    let waiting = table.read(Reader::waiting);
    assert!(waiting.len() == 1 && waiting[0].message.content.edition().is_some());
}
