//! `grundy pattern`.

use serde_json::Value;

use crate::program::{Folder, grundy};

/// More than any of these searches needs on a busy machine. They end as soon as they have a law.
const AMPLE: &str = "--effort 10m";

fn findings(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("pattern {arguments} --format json")).ok()).unwrap()
}

fn game(name: &str) -> String {
    let path = format!("{}/tests/laws/{name}.ron", env!("CARGO_MANIFEST_DIR"));
    shlex::try_quote(&path).unwrap().into_owned()
}

#[test]
fn every_claim_passes_the_check_command() {
    let folder = Folder::new();
    let tables = [
        "kayles n=0..=100".into(),
        "0.156 n=0..=4000".into(),
        "bash m=1..=5 n=0..=30".into(),
        "nim n=0..=30 --show remoteness".into(),
        "wythoff a=0..=40 b=0..=40 --show outcome".into(),
        game("prime-powers") + " n=1..=150",
        game("multiply") + " n=1..=3000",
        game("lieges") + " n=0..=200",
        game("welter") + " 'coins=combinations(0..9, 3)'",
        game("nimble") + " 'counts=tuples(0..=1, 6)'",
        game("pebbles") + " 'row=[r for k in 1..=3 for r in tuples(0..=5, k) if r == sorted(r)]'",
        game("moore") + " 'heaps=[h for h in tuples(0..=5, 4) if h == sorted(h)]' --show outcome",
        game("turtle-word"),
        game("turtle-flags"),
        game("paired-nim"),
        game("handicap") + " --show outcome",
    ];
    for table in tables {
        let found = findings(&folder, &format!("{table} {AMPLE}"));
        assert_eq!(found["conclusion"], "found", "{table}");
        for claim in
            found["patterns"].as_array().unwrap().iter().filter_map(|law| law["claim"].as_str())
        {
            let claim = shlex::try_quote(claim).unwrap();
            let table = table.split(" --show").next().unwrap();
            let verdict = folder.run(&format!("check {table} --claim {claim}"));
            assert_eq!(verdict.status, 0, "{table}: {claim}: {verdict:?}");
        }
    }
}

#[test]
fn a_period_is_proved_only_by_a_theorem_or_the_prover() {
    let folder = Folder::new();
    let period = |arguments: &str| {
        let law = findings(&folder, &format!("{arguments} {AMPLE}"))["patterns"][0].clone();
        format!("{} {} {}", law["status"].as_str().unwrap(), law["preperiod"], law["period"])
    };
    // The three zeros that it opens with prove nothing, so the table is extended.
    assert_eq!(period("0.4 n=0..=2"), "proved 54 34");
    assert_eq!(period("kayles n=100..=120"), "proved 71 12");
    assert_eq!(period("bash m=4 n=0..=9"), "proved 0 5");
    assert_eq!(period("bash m=4 n=0..=60 --misere"), "proved 0 5");
    assert!(period("bash n=0..=60 'm=1 + isqrt(n) / 2e9'").starts_with("conjecture"));
    folder.write("kayles.txt", folder.run("table kayles n=0..=400 --format bfile").ok());
    assert_eq!(period("--data kayles.txt"), "conjecture 71 12");
}

#[test]
fn the_prover_confirms_narrows_mends_or_replaces_a_conjecture() {
    let folder = Folder::new();
    let heap = |moves: &str| format!(r#"Game(state: ["n"], moves: [{moves}])"#);
    folder.write(
        "late.ron",
        heap(r#"(for: "k in 1..=2", to: "n - k"), (if: "n / 1000 == 9e6", to: "0")"#),
    );
    folder.write("divide.ron", heap(r#"(for: "d in 2..=6", if: "n > 0", to: "n / d")"#));
    let cases = [
        ("bash m=1..=5 n=0..=30".into(), "m >= 1", "sg == n % (m + 1)"),
        ("at-most-half n=0..=300".into(), "", "sg(n - n / 2 - 1)"),
        ("staircase-nim 'steps=tuples(0..=3, 4)'".into(), "len(steps) = 4", "xor"),
        ("late.ron n=0..=100".to_owned(), "n <= 8999999999", "n % 3"),
        ("divide.ron n=0..=2000".into(), "", "automaton of 5 states"),
    ];
    for (table, conditions, law) in cases {
        let found = findings(&folder, &table);
        let mut laws = found["patterns"].as_array().unwrap().iter();
        let proved = laws
            .find(|law| law["status"] == "proved")
            .unwrap_or_else(|| panic!("{table}: {found}"));
        assert!(proved["conditions"].to_string().contains(conditions), "{table}: {proved}");
        assert!(
            proved["claim"].as_str().or(proved["sentence"].as_str()).unwrap().contains(law),
            "{table}: {proved}"
        );
    }
}

#[test]
fn a_law_that_fails_beyond_the_table_is_withdrawn() {
    let folder = Folder::new();
    // Take 1 or 2; heap 75, which would lose, has one more move.
    let moves = r#"[(for: "k in 1..=2", to: "n - k"), (if: "n == 75", to: "0")]"#;
    folder.write("late.ron", format!(r#"Game(state: ["n"], moves: {moves}, valid: "n < 80")"#));
    let found = findings(&folder, "late.ron n=0..=70 --show outcome --effort 2s");
    let kinds = found["patterns"].as_array().unwrap().iter().map(|law| &law["kind"]);
    assert_eq!(kinds.collect::<Vec<_>>(), ["automaton"]);
    assert!(found["observations"].to_string().contains("fails beyond it at n = 75"), "{found}");
}

#[test]
fn a_law_is_tested_past_the_numbers_in_the_rules_or_says_that_it_was_not() {
    let folder = Folder::new();
    let late = |most: &str, heap: u64| {
        let moves =
            format!(r#"[(for: "k in 1..={most}", to: "n - k"), (if: "n == {heap}", to: "0")]"#);
        folder.write("late.ron", format!(r#"Game(state: ["n"], moves: {moves})"#));
        findings(&folder, "late.ron n=0..=70 --show outcome --effort 5s")
    };
    // A product of variables keeps the prover out.
    let unprovable = "min(2, n * n)";
    let near = late(unprovable, 900);
    assert!(near["patterns"][0]["claim"] != "losing == (n % 3 == 0)", "{near}");
    let far = late(unprovable, 9_000_000)["patterns"][0].clone();
    assert_eq!(far["claim"], "losing == (n % 3 == 0)");
    assert_eq!(far["untested_constant"], 9_000_000);
    let mended = late("2", 9_000_000)["patterns"][0].clone();
    assert_eq!(mended["status"], "proved");
    assert_eq!(mended["conditions"], serde_json::json!(["n <= 8999999"]));
}

#[test]
fn a_law_on_lists_of_one_length_is_one_for_every_length_or_says_that_it_is_not() {
    let folder = Folder::new();
    let table = game("silver-dollar") + " 'coins=combinations(0..11, 5)'";
    let law = findings(&folder, &format!("{table} {AMPLE}"))["patterns"][0].clone();
    let claim = shlex::try_quote(law["claim"].as_str().unwrap()).unwrap();
    let others = "'coins=combinations(0..11, 2) + combinations(0..11, 8)'";
    folder.run(&format!("check {} {others} --claim {claim}", game("silver-dollar"))).ok();

    folder.write("five.csv", folder.run(&format!("table {table} --format csv")).ok());
    let law = findings(&folder, &format!("--data five.csv {AMPLE}"))["patterns"][0].clone();
    assert_eq!(
        law["conditions"],
        serde_json::json!(["len(coins) = 5", "coins strictly ascending"])
    );
}

#[test]
fn a_recurrence_with_params_is_tested_beyond_the_table() {
    let law =
        findings(&Folder::new(), "fibonacci-tree p=1 q=1..=6 n=1..=40 --effort 20s")["patterns"][0]
            .clone();
    assert_eq!(law["kind"], "recurrence");
    assert!(law["fresh"].as_u64().unwrap() > 0, "{law}");
}

#[test]
fn a_define_that_hides_a_function_of_the_claim_is_pointed_out() {
    let folder = Folder::new();
    let moves = r#"[(for: "k in 1..=n", if: "popcount(k, n)", to: "n - k")]"#;
    let define = r#"["popcount(k, n) = k & n == k"]"#;
    folder.write("bits.ron", format!(r#"Game(state: ["n"], define: {define}, moves: {moves})"#));
    let found = findings(&folder, &format!("bits.ron n=0..=100 {AMPLE}"));
    assert_eq!(found["patterns"][0]["claim"], "sg == popcount(n)");
    assert!(found["warnings"][0].as_str().unwrap().contains("own `popcount`"), "{found}");
}

#[test]
fn without_a_law_there_is_no_code() {
    let ran = Folder::new().feed("pattern --data - --emit python", "3 1 4 1 5");
    ran.fails(1, &["the first is at n = 0", "Too little data"]);
    assert_eq!(ran.out, "");
}

#[test]
fn mistakes_are_bad_input() {
    grundy("pattern").fails(2, &["GAME"]);
    grundy("pattern nim --data values.txt").fails(2, &["cannot be used with"]);
    grundy("pattern nim --emit java").fails(2, &["python, cpp, rust"]);
    grundy("pattern --data missing.txt").fails(2, &["cannot read missing.txt"]);
}

#[test]
fn the_timeout_reaches_the_search() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: String = (0..500).map(|_| format!("{} ", random.u8(..9))).collect();
    Folder::new()
        .feed("pattern --data - --effort 1h --timeout 300ms", &noise)
        .fails(3, &["out of time"]);
}

#[test]
fn work_that_is_cut_short_ends_at_the_same_point_on_any_threads_and_vectors() {
    let folder = Folder::new();
    // Each runs out of effort in another place: a kernel, compiled code, and the search for laws.
    for table in
        ["0.6 n=0..=300", "subtract-a-square n=0..=2000 --engine memo", "wythoff a=0..=15 b=0..=15"]
    {
        let report = |threads: u8, vectors: &str| {
            let arguments = format!("pattern {table} --effort 50ms --threads {threads}");
            let output = folder.command(&arguments).env("GRUNDY_SIMD", vectors).output().unwrap();
            String::from_utf8(output.stdout).unwrap()
        };
        let alone = report(1, "portable");
        assert!(alone.contains("cut short"), "{alone}");
        assert_eq!(report(4, ""), alone);
    }
}

#[test]
fn a_strategy_that_cannot_be_written_is_refused_with_the_cause() {
    let folder = crate::program::Folder::new();
    let rule = r#"(for: "k in 1..=diameter(path(n + 1))", to: "n - k")"#;
    folder.write("path.ron", format!(r#"Game(state: ["n"], moves: [{rule}])"#));
    folder.write("loopy.ron", r#"Game(state: ["n"], play: Loopy, moves: [(to: "n / 2")])"#);
    let cases = [
        ("fibonacci-nim", "make each field an axis: `n`, `cap`"),
        ("wythoff a=0..=20 b=3", "needs `b` to be an axis"),
        ("bash n=1..=20 m=n+1", "needs `m` to be an axis"),
        ("kayles --misere n=0..20", "splits needs Sprague-Grundy values"),
        ("green-hackenbush g=rooted_trees(4)", "cannot take `g`"),
        ("nim --show remoteness", "--show asks for another"),
        ("path.ron n=0..20", "cannot hold a graph"),
        ("loopy.ron n=0..20", "loopy play"),
    ];
    for (table, says) in cases {
        folder.run(&format!("pattern {table} --emit rust --strategy")).fails(2, &[says]);
    }
}
