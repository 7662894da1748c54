use patchvale::rewrite::*;

use crate::command_line::json_lines;
use crate::rewrite::rule_text;
use crate::support::*;

const SNAD: &str = include_str!("../samples/snad.json");

#[test]
fn a_rule_set_is_the_same_once_written_and_however_it_is_saved() {
    for (_, text) in BUILT_IN_RULES.into_iter().chain([("snad", SNAD)]) {
        let set = RuleSet::read(text).unwrap();
        for saved in [set.to_toml(), set.to_toml().replace('\n', " \t\r\n\r\n")] {
            assert_eq!(RuleSet::read(&saved).unwrap(), set);
        }
    }
    assert_eq!(
        RuleSet::read(&rule_text(&[": A Free -> O @1,1"])),
        RuleSet::read(&rule_text(&[": a free -> o @1,1"]))
    );
}

#[test]
fn snads_json_opens_as_a_scene_on_a_world_of_its_first_type() {
    let set = RuleSet::read(SNAD).unwrap();
    assert_eq!(
        set.types.iter().map(|kind| &kind.name[..]).collect::<Vec<_>>(),
        ["air", "pink_sand", "pink_sand-2"]
    );
    assert_eq!(
        set.rules[0].cells,
        [(Before::Group(1), After::Type(0)), (Before::Type(0), After::Copy(0, 0))]
    );
    assert_eq!((set.rules[1].rate, set.rules[1].mirror_x, set.groups[0].outside), (0.25, true, true));
    let reports = json_lines("run tests/samples/snad.json --ticks 3 --json");
    assert_eq!(reports[0]["matches"], 192 * 108);
    assert!(reports[1]["rewrites"].as_u64() > Some(10_000));
}

#[test]
fn what_snads_editor_leaves_dangling_does_nothing() {
    for outside in ["[0,2]}", "[7,0]}"] {
        let set = RuleSet::read(&SNAD.replacen("[0,0]}", outside, 1)).unwrap();
        assert_eq!(set.rules[0].cells, [(Before::Group(1), After::Type(0)), (Before::Type(0), After::Keep)]);
    }
    // The first rule matches this group, and the second writes it.
    let set = RuleSet::read(&SNAD.replacen("[1,2]", "[]", 1)).unwrap();
    assert_eq!((set.rules[0].on, set.rules[1].on, set.rules[1].cells[1].1), (false, true, After::Keep));
    assert_eq!(RuleSet::read(&set.to_toml()).unwrap(), set);
}

#[test]
fn a_faulty_rule_is_named() {
    let wide = format!(": {0} -> {0}", "a ".repeat(10));
    for (rule, cause) in [
        (": lava -> a", "no type or group `lava`"),
        (": none -> a", "the group `none` is empty"),
        (": a -> none", "the group `none` is empty"),
        (": a b -> b @3,1", "column 3, row 1, which is outside its picture"),
        (": a -> @0,1", "counted from 1"),
        (": a b / a -> b a / b", "ragged: row 2 has 1 cells"),
        (": a b -> b / a", "differ in size"),
        (": -> ", "empty"),
        ("rate = -1: a -> b", "0 to 100"),
        ("rate = nan: a -> b", "NaN"),
        (&wide, "limit of 9 x 9"),
    ] {
        assert_says(
            RuleSet::read(&rule_text(&[": a -> b", &format!("name = 'melt', {rule}")])).unwrap_err(),
            &["rule 2 (melt)", cause],
        );
    }
    assert_says(RuleSet::read(&rule_text(&[": a -> b"; 129])).unwrap_err(), &["129 rules", "128"]);
    for (sound, faulty, cause) in [
        ("{\"Group\":1}", "{\"Group\":9}", "no group 9"),
        ("{\"One\":0}", "{\"One\":9}", "no type 9"),
        ("\"height\":2", "\"height\":3", "ragged"),
    ] {
        assert_says(RuleSet::read(&SNAD.replacen(sound, faulty, 1)).unwrap_err(), &["rule 1 (fall)", cause]);
    }
    let too_large = scene("sandbox", &["world.width=8192", "world.height=8192"]).start(Default::default());
    assert_says(too_large.err().unwrap(), &["forms", "room for 3"]);
}
