//! `aboard run` and `aboard inspect`.

use crate::support::Folder;

const RIDE: &str = "seconds = 3
    frame = [{ name = 'disc', spin = [0, 90, 0], sway = { turn = [3, 0, 0], period = 2 } }]
    solid = [{ frame = 'disc', position = [0, -0.5, 0], cylinder = { radius = 10, height = 1 } }]
    crate = [{ name = 'box', frame = 'disc', position = [0, 0.5, -5] }]
    character = [{ name = 'p', frame = 'disc', position = [-3, 0, 0] }]
    input = [{ who = 'p', at = 0.5, move = [1, 0, 0], space = 'frame' }, { who = 'p', at = 1.5, move = [0, 0, 0] },
             { who = 'p', at = 2.5, jump = true }]";

#[test]
fn the_trace_has_a_row_a_tick_for_each_thing_and_input_shows_a_tick_later() {
    let folder = Folder::with_level(RIDE);
    folder.succeed("run level.toml --trace t.csv --events e.csv");
    assert!(folder.read("t.csv").starts_with("tick,name,frame,state,grounded,x,y,z,qx,qy,qz,qw\n0,disc,world,,false,"));
    assert_eq!(folder.records("t.csv").len(), 3 * 181);
    let rows = folder.rows("t.csv", "p");
    assert_eq!([30, 31, 150, 151].map(|tick| &*rows[tick].state), ["idle", "walk", "idle", "jump"]);
    assert!(folder.read("e.csv").starts_with("tick,name,event,other,detail\n"));
    assert!(folder.read("e.csv").contains("\n151,p,jumped,,\n"));
}

#[test]
fn the_table_counts_creep_as_slip_but_not_slowing_down() {
    let cells = |level: &str| {
        let said = Folder::with_level(level).succeed("run level.toml --seconds 2");
        assert!(said.contains("120 ticks; a tick took"), "{said}");
        said.lines().nth(1).unwrap().split_whitespace().map(str::to_owned).collect::<Vec<_>>()
    };
    let rider = cells(RIDE);
    assert!((rider[1].parse::<f64>().unwrap() - 5.0).abs() < 0.25, "{rider:?}");
    assert_eq!(rider[3..], ["2.0", "of", "2.0", "s", "0.000", "mm", "disc"]);
    let belt = cells(
        "character = [{}]\nsolid = [{ box = [9, 2, 9], position = [0, -1, 0], surface_velocity = [0.01, 0, 0] }]",
    );
    assert!((belt[7].parse::<f64>().unwrap() - 20.0).abs() < 1.0, "{belt:?}");
}

#[test]
fn names_stay_text_in_the_sheets_and_the_plot() {
    let folder = Folder::with_level(&RIDE.replace("'p'", "'=1+1, \"플\"'").replace("'disc'", "'<b>&amp;'"));
    folder.succeed("run level.toml --trace t.csv --events e.csv --plot p.svg");
    assert_eq!(folder.rows("t.csv", "'=1+1, \"플\"")[0].frame, "<b>&amp;");
    assert!(folder.records("e.csv").iter().any(|cells| &cells[1] == "'=1+1, \"플\""));
    let plot = folder.read("p.svg");
    assert!(plot.contains("seen from &lt;b&gt;&amp;amp;") && !plot.contains("<b>"));
}

#[test]
fn the_plot_shows_the_solids_near_a_path_and_no_others() {
    let grey_lines = |(solid, frame): (&str, &str)| {
        let level = format!(
            "seconds = 0.02\ncharacter = [{{}}]\nframe = [{{ name = 'f', {frame} }}]\nsolid = [{{ frame = 'f', {solid} }}]"
        );
        let folder = Folder::with_level(&level);
        folder.succeed("run level.toml --plot p.svg");
        folder.read("p.svg").matches("#B9BEC6").count()
    };
    // A square from above, and one from the side.
    let cube = "box = [1, 1, 1], position = [2, 0, 0]";
    let frames = ["", "spin = [0, 0.001, 0]", "position = [50, 0, 0]", "velocity = [1, 0, 0]"];
    assert_eq!(frames.map(|frame| grey_lines((cube, frame))), [8, 8, 0, 0]);
    // A flat mesh has only its rim: four sides from above, and one line from the side.
    assert_eq!(grey_lines(("height_field = { heights = [[0, 0], [0, 0]] }", "position = [2, 0, 0]")), 5);
}

#[test]
fn a_failed_run_leaves_earlier_outputs_alone() {
    let folder = Folder::with_level(RIDE);
    folder.write("bad.toml", "\nsecond = 1");
    folder.write("t.csv", "earlier");
    let (status, said) = folder.call("run bad.toml --trace t.csv");
    assert_eq!((status, said.trim()), (1, "error: bad.toml:2: unknown key `second`; did you mean `seconds`?"));
    let (status, said) = folder.call("run level.toml --trace t.csv --plot gone/p.svg");
    assert!(status == 1 && said.contains("cannot write gone/p.svg"), "{said}");
    assert_eq!((folder.read("t.csv"), folder.files().len()), ("earlier".to_owned(), 3));
}

#[test]
fn a_bad_call_is_status_2_and_overwrites_nothing() {
    let folder = Folder::with_level(RIDE);
    for flags in
        ["--trace ./level.toml", "--trace a --events a", "--resume s --plot s --save t", "--threads 0", "--seconds nan"]
    {
        assert_eq!(folder.call(&format!("run level.toml {flags}")).0, 2, "{flags}");
    }
    assert_eq!((folder.read("level.toml").as_str(), folder.files().len()), (RIDE, 1));
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let folder = Folder::with_level(RIDE);
    folder.succeed("run level.toml --trace whole.csv");
    folder.succeed("run level.toml --seconds 1 --save s");
    assert!(folder.succeed("inspect s --json").contains("\"tick\":60"));
    folder.succeed("run level.toml --resume s --save s --trace rest.csv");
    assert_eq!(folder.records("rest.csv"), folder.records("whole.csv")[3 * 60..]);
    folder.write("level.toml", "");
    let (status, said) = folder.call("run level.toml --resume s");
    assert!(status == 1 && said.contains("another level"), "{said}");
}

#[test]
fn a_crowd_gives_the_same_trace_on_any_number_of_threads() {
    let mut text = "seconds = 0.5\nsolid = [{ box = [60, 2, 60], position = [0, -1, 0] }]\n".to_owned();
    for n in 0..400 {
        let (x, z) = (n % 20 - 10, n / 20 - 10);
        text += &format!(
            "[[character]]\nname = '{n}'\nposition = [{x}, 0, {z}]\n[[input]]\nwho = '{n}'\nmove = [{}, 0, {}]\n",
            -x, -z
        );
    }
    let folder = Folder::with_level(&text);
    folder.succeed("run level.toml --threads 1 --trace 1.csv");
    folder.succeed("run level.toml --threads 3 --trace 3.csv");
    assert!(folder.read("1.csv") == folder.read("3.csv"));
}

#[test]
fn inspect_counts_a_level_and_names_a_broken_file() {
    let folder = Folder::with_level(RIDE);
    let facts: serde_json::Value = serde_json::from_str(&folder.succeed("inspect level.toml --json")).unwrap();
    assert_eq!([&facts["frames"], &facts["solids"], &facts["characters"], &facts["crates"]], [1, 1, 1, 1]);
    for name in ["x.glb", "x.VOX", "x.save"] {
        folder.write(name, "nonsense");
        let (status, said) = folder.call(&format!("inspect {name}"));
        assert!(status == 1 && said.starts_with(&format!("error: {name}: ")), "{said}");
    }
}
