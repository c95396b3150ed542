//! `grundy plot` and `grundy graph`.

use crate::program::{Folder, grundy};

/// It never finishes, so a refusal must have come before the work.
const ENDLESS: &str = r#"Game(state: ["n"], moves: [(to: "n + 1")], view: ["n=0..5"])"#;

#[test]
fn the_extension_picks_the_medium() {
    let folder = Folder::new();
    for (name, start) in [("a.png", &b"\x89PNG"[..]), ("a.svg", b"<svg"), ("a.html", b"<!doctype")]
    {
        assert_eq!(
            folder.run(&format!("plot wythoff a=0..4 b=0..4 --size 200 -o {name}")).ok(),
            ""
        );
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(start));
    }
    assert!(folder.read("a.html").contains("state: [&quot;a&quot;, &quot;b&quot;]"));
}

#[test]
fn a_bad_output_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.write("endless.ron", ENDLESS);
    let refused =
        |arguments: &str, says| folder.run(&format!("{arguments} --timeout 20s")).fails(2, &[says]);
    refused("plot endless.ron -o a.jpg", ".png, .svg or .html");
    refused("plot endless.ron -o missing/a.png", "cannot write missing/a.png");
    refused("plot endless.ron --fold 3 --histogram", "--fold");
    refused("plot endless.ron --histogram -o a.html", "--histogram");
    refused("plot endless.ron --size 1 -o a.png", "--size must be from");
    refused("graph endless.ron 0 -o a.png", "Graphviz draws it");
    refused("graph endless.ron 0 -o missing/a.dot", "cannot write missing/a.dot");
}

#[test]
fn a_failed_picture_leaves_the_old_one() {
    let folder = Folder::new();
    folder.write("a.svg", "old");
    folder.run("plot nim n=0..9 --where 'sg > 50' -o a.svg").fails(2, &["nothing to draw"]);
    assert_eq!(folder.read("a.svg"), "old");
}

#[test]
fn a_pipe_gets_a_drawing_without_colour() {
    let drawing = grundy("plot wythoff a=0..30 b=0..30 --losing").ok();
    // Wythoff's game has 23 losing positions in this square, each two characters wide.
    assert_eq!(drawing.matches("██").count(), 23, "{drawing}");
    assert!(!drawing.contains('\u{1b}'));
}

#[test]
fn a_large_graph_is_cut_with_a_note() {
    let ran = grundy("graph wythoff 30,40 --max-nodes 12");
    assert!(ran.err.contains("cut at 12 positions"), "{}", ran.err);
    assert_eq!(ran.ok().matches("\\nsg ").count(), 12);
    assert_eq!(grundy("graph wythoff 1,2").err, "");
}

#[test]
fn a_page_of_too_many_cells_is_refused_before_they_are_solved() {
    // Solving them would pass the memory limit first.
    let ran = Folder::new().run("plot nim n=0..3e7 -o nim.html --max-memory 10MB");
    ran.fails(3, &["a page holds at most 25000000 cells", ".png"]);
}
