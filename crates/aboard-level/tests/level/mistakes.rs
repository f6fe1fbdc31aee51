//! A bad level names its file, its line and the cause.

use aboard_level::{Level, Problem, limits};

#[track_caller]
fn assert_mistakes(mistakes: &[(&str, usize, &str)]) {
    let wrong: Vec<_> = mistakes
        .iter()
        .map(|&(text, line, cause)| (Level::parse("a.toml", text).err().map(|error| error.to_string()), line, cause))
        .filter(|(said, line, cause)| {
            !said.as_ref().is_some_and(|said| said.starts_with(&format!("a.toml:{line}: ")) && said.contains(cause))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_slip_of_case_or_spelling_gets_the_right_word() {
    assert_mistakes(&[
        ("[[character]]\nwalk_sped = 3", 2, "unknown key `walk_sped`; did you mean `walk_speed`?"),
        ("[[Frame]]\nname = 'a'\n[[solid]]\nframe = 'a'", 1, "did you mean `frame`?"),
        ("[[solid]]\nBox = [1, 1, 1]", 2, "did you mean `box`?"),
        ("[[solid]]\ncylinder = { radius = 1, hieght = 1 }", 2, "did you mean `height`?"),
        ("[[frame]]\nrotation = { YAW = 1 }", 2, "did you mean `yaw`?"),
        ("[[character]]\nfacing = 'Look'", 2, "did you mean `look`?"),
        ("[[frame]]\nframe = 'dekc'\n[[frame]]\nname = 'deck'", 2, "unknown frame `dekc`; did you mean `deck`?"),
        ("character = [{ name = 'Émile' }]\n[[input]]\nwho = 'émile'", 3, "did you mean `Émile`?"),
        ("[[voxels]]\nfill = [\n{ from = [0, 0, 0], to = [0, 0, 0], block = 'Stone' }]", 3, "did you mean `stone`?"),
        (
            "frame = [{ name = 'a', sockets = { hand = {} } },\n{ frame = 'a', socket = 'Hand' }]",
            2,
            "did you mean `hand`?",
        ),
        ("[frame]\nname = 'a'", 1, "write `[[frame]]`"),
    ]);
}

#[test]
fn a_bad_value_is_found_on_its_own_line() {
    assert_mistakes(&[
        ("version = 2\nnovelty = 1", 1, "unknown `version` 2"),
        ("\ntick_rate = 0", 2, "tick_rate is 0"),
        ("seconds = -1", 1, "`seconds` must be 0 to"),
        ("[[frame]]\n\nspin = [0, nan, 0]", 3, "`spin` must be a finite number, not `nan`"),
        ("[[frame]]\nposition = [1, 2]", 2, "a list of 3 numbers"),
        ("[[frame]]\nposition = [1e10, 0, 0]", 2, "`position`"),
        ("[[frame]]\nrotation = [0, 90, 0]", 2, "{ yaw = 90"),
        ("[[frame]]\nscale = [1, 0, 1]", 2, "`scale`"),
        ("[[frame]]\n[frame.sway]\nperiod = 0", 3, "period is 0"),
        ("[[frame]]\ninterior = [1, -1, 1]", 2, "`interior`"),
        ("[[solid]]\n\nbox = [1, -1, 1]", 3, "`box`"),
        ("[[solid]]\nsphere = '2'", 2, "a finite number"),
        ("[[solid]]\nhull = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]]", 2, "`hull`"),
        ("[[solid]]\nheight_field = { heights = [[0, 0],\n[0]] }", 3, "rows of 2 numbers"),
        ("[[character]]\n\nradius = -1", 3, "radius is -1"),
        ("[[character]]\nmask = [0]", 2, "1 to 32"),
        ("[[character]]\nname = \"a\\u001b[2J\"", 2, "on one line"),
        ("[[field]]\npoint = 1e9", 2, "`point`"),
        ("character = [{ name = 'p' }]\n[[input]]\nwho = 'p'\nturn = 1e9", 4, "`turn`"),
        ("character = [{ name = 'p' }]\n[[input]]\nwho = 'p'\nat = -1", 4, "`at`"),
        ("frame = [{ name = 'f', spin = [0, 1, 0] }]\n[[playhead]]\nframe = 'f'\nspeed = 1e9", 4, "`speed`"),
        ("voxels = [{ name = 'v' }]\n[[edit]]\nvoxels = 'v'\ncell = [2e9, 0, 0]\nblock = 'air'", 4, "`cell`"),
        ("[[voxels]]\n[voxels.terrain]\nfrom = [0, 0, 0]\nto = [1, 1, 1]\ncaves = 2", 5, "`caves`"),
    ]);
}

#[test]
fn things_that_do_not_fit_together_are_named() {
    let hunt = "voxels = [{ name = 'v' }]\nspawner = [{ name = 'g', voxels = 'v', target = 'g-1' }]\n";
    assert_mistakes(&[
        ("[[crate]]\nname = 'a'\n[[frame]]\nname = 'a'", 4, "`a` is used twice, first on line 2"),
        ("character = [{ name = 'p' }]\n[[chaser]]\nwho = 'p'\ntarget = 'p'", 4, "another character"),
        ("character = [{ name = 'p' }]\n[[chaser]]\nwho = 'p'\ntarget = []", 4, "a list of some"),
        ("character = [{ name = 'p' }]\n[[chaser]]\nwho = 'p'", 2, "`target`"),
        (
            "character = [{ name = 'p' }]\nchaser = [{ who = 'p', to = [1, 0, 0] },\n{ who = 'p', to = [2, 0, 0] }]",
            3,
            "already",
        ),
        ("character = [{ name = 'p' }]\n[[spawner]]\nvolume = 'p'\ntarget = 'p'", 3, "must name a volume"),
        ("[[frame]]\nname = 'world'", 2, "root frame"),
        (
            "frame = [{ name = 'x', frame = 'a' },\n{ name = 'a', frame = 'b' }, { name = 'b', frame = 'a' }]",
            2,
            ": `a` is on `b` is on `a`",
        ),
        ("[[crate]]\nname = 'a'\nframe = 'a'", 1, "`a` is on `a`"),
        ("[[seat]]\nname = 's'\n[[frame]]\nframe = 's'", 4, "must name a frame, but `s` is a `[[seat]]`"),
        ("[[character]]\nname = 'p'\n[[crate]]\nframe = 'p'", 3, "hangs from a character"),
        ("[[solid]]", 1, "needs one of `box`, `sphere`"),
        ("[[solid]]\nbox = [1, 1, 1]\nsphere = 1", 3, "not both"),
        ("[[solid]]\nmesh = 'gone.glb'", 2, "cannot read `gone.glb`"),
        ("[[frame]]\nstatic = true\nspin = [0, 1, 0]", 1, "cannot move"),
        ("frame = [{ name = 'f' }]\nplayhead = [{ frame = 'f', playing = true }]", 2, "has a motion"),
        (&format!("{hunt}character = [{{ name = 'g-1' }}]"), 3, "kept for a chaser"),
        ("seconds = 1\nseconds = 2", 2, "duplicate key"),
        ("\ngravity = [0, −9, 0]", 2, "in `gravity = [0, −9, 0]`"),
    ]);
}

#[test]
fn text_that_is_not_utf_8_is_refused_with_its_line() {
    let error = Level::parse("a.toml", b"[[frame]]\nname = '\xe9'").unwrap_err();
    assert_eq!(error.to_string(), "a.toml:2: the text is not UTF-8; save it as UTF-8");
}

#[test]
fn a_level_past_a_limit_is_refused_before_it_is_built() {
    let huge = "from = [-999999, -999999, -999999], to = [999999, 999999, 999999]";
    for text in [
        format!("character = [{}]", "{},".repeat(limits::MAX_RIDERS + 1)),
        format!("x = [{}]", "1,".repeat(limits::MAX_LEVEL_PIECES)),
        "a.b.c.d = 1\n".repeat(limits::MAX_LEVEL_PIECES / 10),
        format!("voxels = [{{ fill = [{{ {huge}, block = 'dirt' }}] }}]"),
        format!("voxels = [{{ terrain = {{ {huge} }} }}]"),
    ] {
        let error = Level::parse("a.toml", text).unwrap_err();
        assert!(matches!(error.problem(), Problem::TooMany { .. }), "{error}");
    }
    let nested = Level::parse("a.toml", format!("x = {}", "[".repeat(100_000))).unwrap_err();
    assert!(matches!(nested.problem(), Problem::Syntax(_)), "{nested}");
}

#[test]
#[cfg(feature = "bodies")]
fn a_body_needs_a_solid_and_takes_no_script() {
    assert_mistakes(&[
        ("[[frame]]\nbody = {}", 1, "solid"),
        ("[[frame]]\nbody = {}\nsway = { period = 1 }", 3, "takes no `sway`"),
        ("solid = [{ frame = 'a', sphere = 1 }]\n[[frame]]\nname = 'a'\nbody = { mass = 0 }", 4, "mass is 0"),
        ("[[frame]]\nbody = { mass = 1, density = 1 }", 2, "not both"),
    ]);
}
