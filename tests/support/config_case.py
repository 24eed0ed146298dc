"""What the configs and the table must do: the lines printed with them give the schedule's values."""

from designs import GROUPED, HOSTILE_NAMES, RATES, RUN


class LoaderContract:
    def loaded(self, project, *flags):
        self.exported(project, *flags, name=f"my schedule.{self.target}")
        names = {}
        exec(self.usage(), names)
        return names

    def assert_loads(self, project, wanted=None):
        values_at = self.loaded(project)["values_at"]
        wanted = wanted or self.scheduled(project, project["steps"] + self.extra_updates)
        got = [list(values_at(step).values()) for step in range(len(wanted))]
        for group, channels in enumerate(wanted[0]):
            for channel in channels:
                self.assert_close(
                    [row[group][channel] for row in got], [row[group][channel] for row in wanted], channel
                )
        return list(values_at(0))

    def test_groups_keep_their_values_and_names(self):
        names = self.assert_loads({**RUN, **GROUPED})
        self.assertEqual(names, [HOSTILE_NAMES[0], ("'" if self.target == "csv" else "") + HOSTILE_NAMES[1]])

    def test_defaults_change_where_the_optimizer_does(self):
        switching = [{"kind": "adamw"}, {"kind": "rmsprop", "at": "50%"}]
        self.assert_loads({**RUN, "lr": 1e-5, "optimizer": switching})
        groups = [
            {"name": "no", "match": ["a"], "frozen": True},
            {"name": "1e3", "match": ["*"], "optimizer": switching},
        ]
        self.assertEqual(self.assert_loads({**RUN, "lr": 1e22, "groups": groups}), ["no", "1e3"])


class ConfigContract(LoaderContract):
    def test_every_kind_with_its_mirror(self):
        for name, project, wanted in self.each_rate({"momentum": {"kind": "mirror"}}):
            with self.subTest(name):
                self.assert_loads(project, wanted)

    def test_the_config_is_a_project_in_steps_with_the_same_schedule(self):
        groups = [
            {"name": name, "match": [f"p{i}"], "lr": rate} for i, (name, rate) in enumerate(RATES.items())
        ]
        project = {**RUN, **GROUPED, "groups": [*groups, {**GROUPED["groups"][0], "frozen": "2ep"}]}
        config = self.loaded(project)["config"]
        self.assertNotRegex(self.text, r"\d(%|ep)")
        self.assertEqual(config["optimizer"]["eps"], 1e-8)
        self.assertEqual(self.cli("schedule", config), self.cli("schedule", project))
