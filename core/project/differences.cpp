#include "core/project/differences.h"

#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/project/same_design.h"
#include "core/schema/spec_json.h"

#include <algorithm>
#include <set>

namespace lrlab {
namespace {

constexpr std::string_view asApplied = " as applied";

struct Setting {
    std::string path;
    Value value;
    std::string text;
    bool isDefaultField = false;
    /// For values as applied: the kind whose own fields say all of them, if there is one.
    const Kind* toldBy = nullptr;
};

std::string textOf(const Field& field, const Value& value) {
    constexpr std::size_t mostListed = 8;
    if (const auto* list = std::get_if<Numbers>(&value); list && list->size() > mostListed) {
        return cat(brief(list->front()), " … ", brief((*list)[list->size() / 2]), " … ",
                   brief((*list)[list->size() * 3 / 4]), " … ", brief(list->back()), " (",
                   grouped(std::ssize(*list)), ")");
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return brief(*number, 12);
    }
    const Json json = writeValue(field, value);
    return json.is_string() ? json.get<std::string>()
                            : replaceAll(replaceAll(jsonLine(json), "\"", ""), ",", ", ");
}

/// Such as `0.95 → 0.85 → 0.95`: its first value, its extremes and its last.
std::string courseOf(const Curve& curve) {
    Strings values;
    for (const Step step : std::set{Step{0}, curve.lowestStep(), curve.highestStep(), curve.steps() - 1}) {
        values.push_back(brief(curve.at(step)));
    }
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return join(values, " → ");
}

class Settings {
public:
    explicit Settings(const Plan& plan) {
        const Project project = relocated(plan.project, {});
        addSpec("data", withRealPaths(project.data));
        addSpec("model", withRealPaths(project.model));
        if (const std::string& edition = plan.taskInfo.data.edition; !edition.empty()) {
            addText("the file's contents", edition);
        }
        addText("steps", grouped(plan.timeline.steps));
        addFields("", project.settings);
        addOptimizers("", project.optimizers);
        for (const Channel channel : allChannels) {
            const PlannedCurve* used = plan.curve(0, channel);
            addSpec(channelName(channel),
                    !project.curves[channel] && used && !used->given ? used->spec : project.curves[channel]);
        }
        for (const Group& group : project.groups) {
            addGroup(group);
        }
        for (const Channel channel : allChannels) {
            addApplied(plan, channel);
        }
    }

    std::vector<Setting> all;

private:
    void addText(const std::string& path, const std::string& text) { all.push_back({path, text, text}); }

    void addFields(const std::string& prefix, const Spec& spec) {
        for (const Field& field : spec.kind().fields) {
            if (const Value* value = spec.find(field.name)) {
                all.push_back({prefix + field.name, *value, textOf(field, *value), field.fallback == *value});
            }
        }
    }

    void addSpec(const std::string& path, const std::optional<Spec>& spec) {
        if (spec && isConstant(*spec)) {
            addText(path, brief(spec->number("value"), 12));
        } else if (spec) {
            addText(path, spec->kind().name);
            addFields(path + ".", *spec);
        }
    }

    void addOptimizers(const std::string& prefix, const Optimizers& optimizers) {
        for (std::size_t i = 0; i < optimizers.size(); ++i) {
            addSpec(cat(prefix, "optimizer", i > 0 ? cat("[", i, "]") : ""), optimizers[i]);
        }
    }

    /// What the fields make of it, which also depends on the rate's kind, the optimizer and the run's length.
    void addApplied(const Plan& plan, Channel channel) {
        std::set<const PlannedCurve*> told;
        for (std::size_t i = 0; i < plan.groups.size(); ++i) {
            if (const PlannedCurve* curve = plan.curve(i, channel); told.insert(curve).second) {
                const std::string text = curve ? courseOf(curve->curve) : "unused";
                const bool isPlain =
                    curve && !behaviour(curve->spec).followsRate && (curve->given || !varies(curve->curve));
                all.push_back(
                    {.path = cat(i == 0 ? "" : plan.groups[i].name + ": ", channelName(channel), asApplied),
                     .value = text,
                     .text = text,
                     .toldBy = isPlain ? &curve->spec.kind() : nullptr});
            }
        }
    }

    void addGroup(const Group& group) {
        const std::string prefix = group.name + ": ";
        addText(prefix + "match", join(group.match, ", "));
        addText(prefix + "lr_scale", brief(group.lrScale, 12));
        addText(prefix + "depth", cat(group.depth));
        addText(prefix + "frozen",
                group.thaw ? "until " + group.thaw->text() : (group.frozen ? "true" : "false"));
        if (group.sparesNorms) {
            addText(prefix + "spare_norms", *group.sparesNorms ? "true" : "false");
        }
        addOptimizers(prefix, group.optimizers);
        for (const Channel channel : allChannels) {
            addSpec(prefix + channelName(channel), group.curves[channel]);
        }
    }
};

} // namespace

std::vector<Difference> differencesOf(const std::vector<const Plan*>& designs) {
    Strings order;
    std::map<std::string, std::vector<std::optional<Setting>>> byPath;
    for (std::size_t i = 0; i < designs.size(); ++i) {
        // A setting that earlier designs lack goes after the one that it follows here.
        std::ptrdiff_t place = 0;
        Settings own(*designs[i]);
        for (Setting& setting : own.all) {
            const auto [known, isNew] = byPath.try_emplace(setting.path, designs.size());
            const auto listed = isNew ? order.insert(order.begin() + place, setting.path)
                                      : std::ranges::find(order, setting.path);
            place = listed - order.begin() + 1;
            known->second[i] = std::move(setting);
        }
    }
    std::vector<Difference> differences;
    for (const std::string& path : order) {
        const auto& settings = byPath[path];
        const Setting& first =
            **std::ranges::find_if(settings, [](const auto& setting) { return setting.has_value(); });
        // That a kind lacks another's field says nothing new, unless the field was changed.
        const auto differs = [&](const std::optional<Setting>& setting) {
            return setting ? setting->value != first.value : !first.isDefaultField;
        };
        const auto repeats = [&](const std::optional<Setting>& setting) {
            return first.toldBy && (!setting || setting->toldBy == first.toldBy);
        };
        if (std::ranges::any_of(settings, differs) && !std::ranges::all_of(settings, repeats)) {
            differences.push_back({path, {}});
            for (const auto& setting : settings) {
                differences.back().values.push_back(setting ? setting->text : "");
            }
        }
    }
    // They sum up the fields below them.
    std::ranges::stable_partition(
        differences, [](const Difference& difference) { return difference.setting.ends_with(asApplied); });
    return differences;
}

} // namespace lrlab
