//! Prefab files and configs, through a real asset server.

use std::fs;
use std::path::PathBuf;

use bevy::prelude::*;
use pool_bevy::prelude::*;

use crate::support::{assert_logged, log, new_folder, pool, wait_until};

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Ship {
    hull: u32,
    #[pool(owns)]
    guns: Vec<GunHandle>,
}

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Gun {}

type Fleet = (Ship, Gun);

struct Game {
    app: App,
    assets: PathBuf,
}

impl Game {
    fn new(name: &str, files: &[(&str, &str)]) -> Self {
        let assets = new_folder(name).join("assets");
        files.iter().for_each(|(path, text)| fs::write(assets.join(path), text).unwrap());
        let server = AssetPlugin {
            file_path: assets.to_str().unwrap().into(),
            watch_for_changes_override: Some(false),
            ..default()
        };
        let mut app = App::new();
        app.set_error_handler(log).add_plugins((MinimalPlugins, PoolPlugin::default(), server));
        app.init_pool::<Ship>().init_pool::<Gun>().finish();
        Self { app, assets }
    }

    fn loading(&mut self) -> &mut PoolLoading {
        self.app.world_mut().resource_mut::<PoolLoading>().into_inner()
    }

    fn save(&self, path: &'static str, contents: impl AsRef<[u8]>) {
        fs::write(self.assets.join(path), contents).unwrap();
        self.app.world().resource::<AssetServer>().reload(path);
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        wait_until("the files were read", || {
            self.app.update();
            is_done(self)
        });
    }

    #[track_caller]
    fn load(&mut self) {
        self.run_until(|game| game.loading().is_done());
    }

    /// Runs until an error has this `phrase`, and checks that the error is logged only once.
    #[track_caller]
    fn fail_with(&mut self, phrase: &str) {
        self.run_until(|game| game.loading().errors().any(|error| error.contains(phrase)));
        (0..3).for_each(|_| self.app.update());
        assert_logged(&[phrase]);
    }

    /// Spawns the prefab, if it exists, and returns its hull.
    fn hull(&mut self, name: &str) -> Option<u32> {
        let mut pools = Pools::new(self.app.world_mut());
        let ship = pools.spawn_from::<Ship>(pools.find_prefab(name)?, |_| {});
        let hull = pools.get_pool()?[ship].hull;
        pools.release(ship).then_some(hull)
    }
}

#[test]
fn files_of_each_format_load_together_however_an_editor_saved_them() {
    let files = [
        ("a.toml", "\u{feff}[Ship.a]\r\nhull = 1\r\nguns = ['g']\r\npool.prewarm = 5\r\n"),
        ("b.RON", "\u{feff}(\r\nShip: (b: (hull: 2)))\r\n"),
        ("c.json", "\u{feff}{\"Gun\": {\"g\": {}},\r\n\"Ship\": {\"c\": {\"extends\": \"b\"}}}"),
    ];
    let mut game = Game::new("formats", &files);
    files.iter().for_each(|&(path, _)| _ = game.app.load_prefab_file::<Fleet>(path));
    game.load();
    assert_eq!(pool::<Ship>(&mut game.app).stats().idle, 5, "loading includes prewarming");
    assert_eq!(["a", "b", "c"].map(|name| game.hull(name)), [Some(1), Some(2), Some(2)]);
    assert_logged(&[]);
}

#[test]
fn a_broken_edit_is_reported_once_and_changes_nothing() {
    let mut game = Game::new("edits", &[("ships.toml", "Ship.tug.hull = 1")]);
    game.app.load_prefab_file::<Fleet>("ships.toml");
    game.load();
    for (contents, phrase) in [
        (&b"\nShip.tug.hull = "[..], "ships.toml: TOML parse error at line 2"),
        (b"Ship.tug.hul = 2", "ships.toml, at `Ship.tug.hul`"),
        (b"Ship.tug.guns = ['none']", "`none`"),
        (b"\xff\xfeS\0h\0", "save it as UTF-8"),
    ] {
        game.save("ships.toml", contents);
        game.fail_with(phrase);
        assert_eq!((game.hull("tug"), game.loading().is_done()), (Some(1), true));
    }
    game.save("ships.toml", "Ship.tug.hull = 3");
    game.run_until(|game| game.hull("tug") == Some(3));
    assert_eq!(game.loading().errors().count(), 0);
    assert_eq!(
        game.app
            .world()
            .resource::<Messages<PrefabsLoaded>>()
            .iter_current_update_messages()
            .count(),
        1
    );
}

#[test]
fn a_file_that_cannot_be_used_keeps_the_game_loading_until_it_is_put_right() {
    let mut game = Game::new("missing", &[("ships.yaml", "")]);
    for (path, phrase) in [
        ("ships.yaml", "`.toml`, `.ron` or `.json`"),
        ("../ships.toml", "../ships.toml: "),
        ("ships.toml", "ships.toml: Path not found"),
    ] {
        game.loading().unload_file("ships.yaml");
        game.loading().unload_file("../ships.toml");
        game.loading().load_prefab_file::<Fleet>(path);
        game.fail_with(phrase);
        assert!(!game.loading().is_done());
    }
    game.save("ships.toml", "Ship.tug.hull = 1");
    game.load();
    assert_eq!(game.hull("tug"), Some(1));
}

#[test]
fn patches_apply_in_order_and_can_be_unloaded() {
    let files = [
        ("ships.toml", "Ship.tug.hull = 1"),
        ("hard.toml", "Ship.tug.hull = 2"),
        ("mod.toml", "Ship.tug.hull = 3"),
    ];
    let mut game = Game::new("patches", &files);
    game.app.load_prefab_patch::<Fleet>("hard.toml").load_prefab_file::<Fleet>("ships.toml");
    game.load();
    assert_eq!(game.hull("tug"), Some(2));

    game.loading().load_prefab_file::<Fleet>("ships.toml");
    assert!(game.loading().is_done(), "asking again changes nothing");
    game.loading().load_prefab_patch::<Fleet>("mod.toml");
    assert!(!game.loading().is_done(), "a state that asks for a file must wait from that frame on");
    game.load();
    assert_eq!(game.hull("tug"), Some(3));

    for (path, hull) in [("mod.toml", Some(2)), ("hard.toml", Some(1)), ("ships.toml", None)] {
        game.loading().unload_file(path);
        game.load();
        assert_eq!(game.hull("tug"), hull);
    }
}

#[test]
fn a_pool_that_comes_late_or_is_replaced_gets_its_prefabs_and_its_settings() {
    #[derive(Poolable, Clone)]
    #[pool(from_file)]
    struct Rock {}

    let files = [("rocks.toml", "Rock.big = {}"), ("pools.toml", "Rock.max_live = 2")];
    let mut game = Game::new("late", &files);
    game.app.load_prefab_file::<Rock>("rocks.toml");
    game.fail_with("`init_pool`");
    game.app.load_config_file("pools.toml");
    game.run_until(|game| game.app.world().resource::<PoolSettings>().error().is_some());
    for _ in 0..2 {
        game.app.insert_pool(Pool::<Rock>::new());
        game.load();
        let rocks = pool::<Rock>(&mut game.app);
        assert_eq!((rocks.find_prefab("big").is_some(), rocks.max_live()), (true, Some(2)));
    }
}

#[test]
fn a_config_follows_its_file() {
    let files = [("pools.toml", "[Ship]\nmax_live = 1\nprewarm = 1"), ("low.json", "{}")];
    let mut game = Game::new("config", &files);
    let limits = |game: &mut Game| {
        (pool::<Ship>(&mut game.app).max_live(), pool::<Gun>(&mut game.app).max_live())
    };
    game.app.load_config_file("pools.toml");
    game.load();
    assert_eq!((limits(&mut game), pool::<Ship>(&mut game.app).stats().idle), ((Some(1), None), 1));

    for (text, phrase) in [
        ("Gun.max_lvie = 2", "max_lvie"),
        ("Gun = { prewarm = 3, max_live = 2 }", "is above `max_live`"),
    ] {
        game.save("pools.toml", text);
        game.fail_with(phrase);
        assert!(game.loading().errors().all(|error| error.starts_with("pools.toml: ")));
        assert_eq!(limits(&mut game), (Some(1), None));
    }
    game.save("pools.toml", "Gun.max_live = 2");
    game.run_until(|game| limits(game) == (None, Some(2)));

    game.loading().load_config_file("low.json");
    game.load();
    assert_eq!(limits(&mut game), (None, None));
}

#[test]
fn an_app_with_no_asset_server_is_told_so() {
    let mut app = App::new();
    app.set_error_handler(log).add_plugins((MinimalPlugins, PoolPlugin::default()));
    app.load_config_file("pools.toml").update();
    assert_logged(&["add `AssetPlugin`"]);
}

#[test]
#[should_panic = "give all those files one set"]
fn two_sets_cannot_share_a_type() {
    App::new().load_prefab_file::<Fleet>("ships.toml").load_prefab_file::<Gun>("guns.toml");
}
