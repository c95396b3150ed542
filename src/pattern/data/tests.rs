use super::*;

fn read(text: &str, options: DataOptions) -> Result<String> {
    let data = Data::parse("values.txt", text, options, &Budget::new())?;
    let axes = data.table().axes().iter().map(|axis| axis.name()).join(",");
    let cell =
        |cell: crate::table::Cell| format!("{}:{}", cell.point().iter().format(","), cell.entry());
    Ok(format!("{axes} {}", data.table().cells().map(cell).format(" ")))
}

fn plain(text: &str) -> String {
    read(text, DataOptions::default()).unwrap_or_else(|error| error.message().into())
}

#[test]
fn every_way_to_print_a_sequence_reads_alike() {
    for text in [
        "0 1 0 1 2 3",
        "0,1,0,1,2,3,\r\n",
        "0, 1, 0, 1,\n2, 3",
        "0\n1\n0\n1\n2\n3\n",
        "[0, 1, 0, 1, 2, 3]\n",
        "[\n  0,\n  1,\n  0,\n  1,\n  2,\n  3\n]",
        "sg = [0, 1, 0, 1, 2, 3]",
        "int sg[] = {0, 1, 0, 1, 2, 3};",
        "array([0, 1, 0, 1, 2, 3])",
        "[0 1 0 1\n 2 3]",
        "[(0, 0), (1, 1), (2, 0), (3, 1), (4, 2), (5, 3)]",
        "values: 0 1 0 1 2 3",
        "# A000000\n0 0\n1 1\n2 0\n3 1\n4 2\n5 3\n",
        "My table\n\nn;SG\n0;0\n1;1\n2;0\n3;1\n4;2\n5;3",
        "0 1 2 3 4 5\n0 1 0 1 2 3",
        "Take k = 3\nsg[0] = 0\nsg[1] = 1\nsg[2] = 0\nsg[3] = 1\nsg[4] = 2\nsg[5] = 3",
        "g(5)=3 g(4)=2 g(3)=1 g(2)=0 g(1)=1 g(0)=0",
        "{0: 0, 1: 1, 2: 0, 3: 1, 4: 2, 5: 3}",
        "0->0\n1 -> 1\n2 => 0\n3: 1\n4 → 2\n5 = 3",
        "n=0 sg=0\nn=1 sg=1\nn=2 sg=0\nn=3 sg=1\nn=4 sg=2\nn=5 sg=3",
    ] {
        assert_eq!(plain(text), "n 0:0 1:1 2:0 3:1 4:2 5:3", "{text}");
    }
}

#[test]
fn tables_of_two_axes_read_alike() {
    let expected = "a,b 0,0:0 0,1:1 1,0:1 1,1:-2";
    for text in [
        "a,b,sg\n0,0,0\n0,1,1\n1,0,1\n1,1,-2",
        "0 0 0\n0 1 1\n1 0 1\n1 1 -2",
        "[[0, 1], [1, -2]]",
        "[[ 0  1]\n [ 1 -2]]",
        "f[0][0] = 0\nf[0][1] = 1\nf[1][0] = 1\nf[1][1] = -2",
    ] {
        assert_eq!(plain(text), expected, "{text}");
    }
    let grid = DataOptions { grid: Some(true), ..DataOptions::default() };
    assert_eq!(read("0 1\n1 -2", grid).unwrap(), expected);
    assert_eq!(read("01\n12", grid).unwrap(), "a,b 0,0:0 0,1:1 1,0:1 1,1:2");
}

#[test]
fn outcomes_and_lists_read_as_the_table_command_writes_them() {
    assert_eq!(plain("heaps,sg\n[1],0\n\"[1, 2]\",3\n[],1"), "heaps []:1 [1]:0 [1, 2]:3");
    assert_eq!(plain("n,outcome\n0,P\n1,N\n"), "n 0:P 1:N");
    assert_eq!(plain("[False, True, True]"), "n 0:P 1:N 2:N");
}

#[test]
fn every_way_to_print_who_wins_reads_alike() {
    for text in [
        "PNNP",
        "L W\nW L",
        "lose Win WIN Lose",
        "['Second', 'First', 'First', 'Second']",
        "No\nYes\nYes\nNo",
        "0 Bob\n1 Alice\n2 Alice\n3 Bob",
        "n = 0 is losing\nn = 1 is winning\nn = 2 is winning\nn = 3 is losing",
        "win[0] = 0\nwin[1] = 1\nwin[2] = 1\nwin[3] = 0",
        "lose[0] = 1\nlose[1] = 0\nlose[2] = 0\nlose[3] = 1",
        "n,is_losing\n0,True\n1,False\n2,False\n3,True",
        "0: first player loses\n1: first player wins\n2: Alice wins\n3: Bob wins",
        "Second wins\nFirst wins\nSecond player loses\nPlayer 2 wins",
        "n=0 is not winning\nn=1 is winning\nn=2 is winning\nn=3 is not winning",
        "n,second_wins\n0,True\n1,False\n2,False\n3,True",
        "n,first player wins\n0,0\n1,1\n2,1\n3,0",
        "bool lose[] = {1, 0, 0, 1};",
        "n,winner\n0,2\n1,1\n2,1\n3,2",
        "n,isP\n0,1\n1,0\n2,0\n3,1",
        "n,P\n0,true\n1,false\n2,false\n3,true",
        "n,is_lose_pos\n0,1\n1,0\n2,0\n3,1",
        "bobwins[0] = 1\nbobwins[1] = 0\nbobwins[2] = 0\nbobwins[3] = 1",
    ] {
        assert_eq!(plain(text), "n 0:P 1:N 2:N 3:P", "{text}");
    }
    assert!(plain(&"012".repeat(7)).ends_with(" 18:0 19:1 20:2"));
}

#[test]
fn a_header_says_which_column_holds_the_values() {
    for text in [
        "sg,a,b\n5,0,0\n6,0,1\n7,1,0",
        "a,SG,b\n0,5,0\n0,6,1\n1,7,0",
        "a,b,sg,losing,millis\n0,0,5,no,3\n0,1,6,no,9\n1,0,7,no,4",
        "a=0 b=0 sg=5 moves=0\na=0 b=1 sg=6 moves=1\na=1 b=0 sg=7 moves=1",
        "sg=5 a=0 b=0\nsg=6 a=0 b=1\nsg=7 a=1 b=0",
        "note,a,b,f\nx,0,0,5\ny,0,1,6\nz,1,0,7",
    ] {
        assert_eq!(plain(text), "a,b 0,0:5 0,1:6 1,0:7", "{text}");
    }
    assert_eq!(plain("n,first,sg\n0,true,1\n0,false,2"), "n,first 0,false:2 0,true:1");
}

#[test]
fn positions_may_be_lists_or_words() {
    for text in [
        "[] P\n[2] N\n[1, 1] P",
        "sg(()) = P\nsg((2,)) = N\nsg((1, 1)) = P",
        "heaps,outcome\n[],P\n[2],N\n\"[1, 1]\",P",
        "Title\n{}->lose\n{2}->win\n{1 1}->lose",
    ] {
        assert_eq!(plain(text), "heaps []:P [1, 1]:P [2]:N", "{text}");
    }
    assert_eq!(plain("(0, 1) P\n(1, 0) N"), "a,b 0,1:P 1,0:N");
    assert_eq!(plain("[False, True] 1\n[True, False] 2"), "a,b false,true:1 true,false:2");
    let words = |letters: [char; 2]| {
        let words = itertools::repeat_n(letters, 3).multi_cartesian_product();
        plain(&words.map(|word| format!("{} 1", word.iter().format(""))).join("\n"))
    };
    assert!(words(['H', 'T']).starts_with("s 'HHH':1 'HHT':1"));
    assert!(words(['0', '1']).starts_with("s '000':1 '001':1 '010':1"));
}

#[test]
fn the_reading_names_the_first_index() {
    let reading = |text, first| {
        let data =
            Data::parse("-", text, DataOptions { first, ..DataOptions::default() }, &Budget::new());
        data.map_or_else(|error| error.message().into(), |data| data.reading().to_owned())
    };
    assert_eq!(
        reading("4 4 4", None),
        "read 3 values; the first is at n = 0 (`first` changes that)"
    );
    assert_eq!(reading("4 4 4", Some(1)), "read 3 values; the first is at n = 1");
    assert_eq!(reading("7 4\n8 4\n9 4", None), "read 3 values; the first is at n = 7");
    assert_eq!(reading("7 4\n8 4\n9 4", Some(1)), "- gives its own indices");
}

#[test]
fn the_reading_names_what_else_the_file_might_mean() {
    for (text, doubt) in [
        ("n,bad\n0,1\n1,0\n2,0", "`bad` is read as sg, so 0 is a loss"),
        ("n=0 sg=0 ms=4\nn=1 sg=2 ms=9", "left out: ms"),
    ] {
        let data = Data::parse("-", text, DataOptions::default(), &Budget::new()).unwrap();
        assert!(data.reading().contains(doubt), "{text}: {}", data.reading());
    }
}

#[test]
fn faults_are_named_and_never_skipped() {
    for (text, cause) in [
        ("", "values.txt is empty"),
        ("0 1 x 1 2 3", "`x` is not a number"),
        ("0, 1, 2.5, 1", "`2.5` is not a whole number"),
        ("0 0\n1 1\n2\n3 1\n4 2", "row 3, column 1: a cell is missing"),
        ("sg[0] = 0\nsg[1] = 1\nsg[2] =\nsg[3] = 1", "row 3, column 1: a cell is missing"),
        ("sg[0] = 0.5\nsg[1] = 1\nsg[2] = 0\nsg[3] = 1", "`0.5` is not a whole number"),
        ("sg[0] = 0\nsg[1] = 1\nsg[1] = 2", "gives both 1 and 2 for the index 1"),
        ("n,sg\n0,P\n1,1", "mixes numbers"),
        ("n,outcome\n?,P\n1,N\n2,N\n3,P", "row 2, column 1"),
        ("[] ?\n[1] 1\n[2] 2\n[1, 1] 0", "`?` is not a number"),
        ("[] 0\n[1] 1\n[2]\n[1, 1] 0", "row 3, column 1: a cell is missing"),
    ] {
        assert!(plain(text).contains(cause), "{text}: {}", plain(text));
    }
}
