//! A scene as TOML, with every setting and its meaning.

use toml::Value;

use super::Scene;

impl Scene {
    /// Text that opens as this very scene, and extends nothing.
    pub fn to_toml(&self) -> String {
        self.print(false)
    }

    /// Like [`to_toml`](Self::to_toml), but with no comments, and only the settings that differ from their defaults.
    pub fn to_brief_toml(&self) -> String {
        self.print(true)
    }

    /// Eight hex digits that change with any setting, and with the text of its lesson.
    pub fn fingerprint(&self) -> String {
        blake3::hash(self.to_brief_toml().as_bytes()).to_hex()[..8].into()
    }

    fn print(&self, brief: bool) -> String {
        let mut text = format!("about = {}\nseed = {}\n", Value::from(self.about.as_str()), self.seed.0);
        let (mut scene, mut blank) = (self.clone(), self.blank());
        for law in std::iter::once("world").chain(self.laws_on()) {
            text += &format!("\n[{law}]\n");
            let mut fields = scene.fields(law).unwrap_or_default();
            let mut defaults =
                blank.fields(law).unwrap_or_default().into_iter().map(|field| field.value.read());
            fields.retain(|field| !brief || law == "world" || defaults.next() != Some(field.value.read()));
            // A table's own keys have to come before the tables inside it.
            fields.sort_by_key(|field| field.key.matches('.').count());
            let mut heading = law;
            for field in &fields {
                let (table, key) = field.key.rsplit_once('.').expect("a key starts with its table");
                if table != std::mem::replace(&mut heading, table) {
                    text += &format!("\n[{table}]\n");
                }
                text.extend((!brief).then(|| format!("# {}\n", field.meaning)));
                text += &format!("{key} = {}\n", field.value.read());
            }
        }
        for stamped in &self.acts {
            text += &format!(
                "\n[[acts]]\ntick = {}\n{}",
                stamped.tick,
                toml::to_string(&stamped.act).unwrap_or_default()
            );
        }
        text
    }
}
