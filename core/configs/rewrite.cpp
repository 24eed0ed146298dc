#include "core/configs/rewrite.h"

#include "core/configs/nearest_rate.h"
#include "core/configs/syntax/flag_editor.h"
#include "core/configs/trainers.h"

namespace lrlab {
namespace {

std::string shownValue(const Json& value) {
    if (value.is_null() || isOpen(value)) {
        return value.is_null() ? "none" : "a variable";
    }
    const std::optional<double> number = looseNumber(value);
    const std::string text =
        number ? brief(*number, 15) : (value.is_string() ? value.get<std::string>() : jsonLine(value));
    return value.is_string() && text.find_first_of("\r\n") != std::string::npos ? quote(text) : text;
}

class Rewriter {
public:
    Rewriter(const Plan& design, const Config& config, const TrainerFormat& trainer, ImportOptions options,
             bool isWhole)
        : config_(config), trainer_(trainer), options_(suited(std::move(options), design)),
          old_(planWith({})), wish_(design, readingOf(config, trainer, options_), old_, isWhole) {}

    Rewrite inPlace() {
        Changes changes;
        if (!old_ || !trainAlike(wish_, wish_.design(), *old_)) {
            changes = proposed();
            const PlanPtr meant =
                makePlan(readSettings(trainer_, readingOf(config_, trainer_, options_, changes)).project);
            changes = withoutNeedless(std::move(changes), *meant);
        }
        const std::string text = textWith(config_, changes, trainer_.traits.dash);
        return finished(text, changes, changes.empty() ? config_ : readBack(text));
    }

    Rewrite afresh() {
        const Changes changes = proposed();
        Config made = config_;
        made.own = config_.values(changes);
        made.text =
            config_.syntax == Syntax::Flags
                ? commandText(trainer_.traits.snippet.program, made.own, trainer_.traits.dash,
                              made.runs("yolo"))
                : textWith(config_, smallestChanges(config_.own, {{{}, made.own}}), trainer_.traits.dash);
        return finished(made.text, changes, made);
    }

private:
    ImportOptions suited(ImportOptions options, const Plan& design) const {
        options.format = trainer_.name;
        if (!trainer_.traits.holdsLength) {
            options.steps = design.timeline.steps;
        }
        if (trainer_.traits.countsEpochs && !options.stepsPerEpoch) {
            options.stepsPerEpoch = design.timeline.stepsPerEpoch;
            if (!options.stepsPerEpoch) {
                throw ImportQuestion(
                    ImportQuestion::Need::StepsPerEpoch, "",
                    cat(trainer_.label, " counts in epochs, and the length of yours is unknown"));
            }
        }
        return options;
    }

    /// Null for settings that the trainer would refuse, or that leave something open.
    PlanPtr planWith(const Changes& changes) const try {
        return makePlan(readSettings(trainer_, readingOf(config_, trainer_, options_, changes)).project);
    } catch (const InputError&) {
        return nullptr;
    }

    /// What lrlab passes over the trainer may refuse, as SGD does the arguments of the optimizer before it.
    Strings leftOutWith(const Changes& changes) const try {
        Strings notices = readSettings(trainer_, readingOf(config_, trainer_, options_, changes)).notices;
        std::erase_if(notices, [](const std::string& notice) {
            return notice.find(": left out") == std::string::npos;
        });
        return notices;
    } catch (const InputError&) {
        return {};
    }

    Changes proposed() const {
        Changes changes = changesOf(trainer_.does.keys(wish_), trainer_, config_);
        std::ranges::move(nearestRate(wish_, trainer_, changes), std::back_inserter(changes));
        if (trainer_.does.groupKeys) {
            const Keys groups =
                trainer_.does.groupKeys(wish_, readingOf(config_, trainer_, options_, changes).settings);
            std::ranges::move(changesOf(groups, trainer_, config_), std::back_inserter(changes));
        }
        return smallestChanges(config_.values(), changes);
    }

    /// Some keys are needless only together, as an optimizer's section is that repeats the defaults.
    Changes withoutNeedless(Changes changes, const Plan& meant) const {
        Strings known = leftOutWith({});
        std::ranges::move(leftOutWith(changes), std::back_inserter(known));
        const auto drop = [&](const std::function<bool(const Change&)>& isDropped) {
            Changes fewer = changes;
            const PlanPtr plan = std::erase_if(fewer, isDropped) > 0 ? planWith(fewer) : nullptr;
            if (plan && trainAlike(wish_, meant, *plan) &&
                std::ranges::all_of(leftOutWith(fewer), [&](const std::string& one) {
                    return std::ranges::count(known, one) > 0;
                })) {
                changes = std::move(fewer);
            }
        };
        drop([](const Change&) { return true; });
        for (std::size_t before = changes.size() + 1; changes.size() < before;) {
            before = changes.size();
            for (const Change& one : Changes(changes)) {
                drop(
                    [&](const Change& other) { return one.path.size() > 1 && other.path[0] == one.path[0]; });
                drop([&](const Change& other) { return other.path == one.path; });
            }
        }
        return changes;
    }

    Config readBack(const std::string& text) const try {
        return parseConfig(text, config_.file, options_);
    } catch (const InputError& error) {
        throw InputError("",
                         cat("lrlab cannot change this file in place, since the result would not be read: ",
                             error.what(), ". Export the settings, and put them in yourself"));
    }

    Rewrite finished(const std::string& text, const Changes& changes, const Config& written) const {
        const Imported imported = importConfig(written, trainer_, options_);
        Rewrite rewrite{.text = text, .applied = makePlan(imported.project), .old = old_};
        if (const PlanPtr meant = planWith(changes); !meant || !trainAlike(wish_, *meant, *rewrite.applied)) {
            throw InputError("",
                             "lrlab cannot change this file in place, since its keys depend on each other. "
                             "Export the settings, and put them in yourself");
        }
        rewrite.gaps = gapsOf(wish_, *rewrite.applied, trainer_.label);
        const Json values = config_.values();
        for (const auto& [path, value] : changes) {
            rewrite.edits.push_back(
                cat(join(path, "."), ": ", shownValue(valueAt(values, path)), " → ", shownValue(value)));
            if (valueAt(values, path) == "auto" && !trainer_.traits.holdsLength) {
                rewrite.gaps.notices.push_back(
                    cat(join(path, "."),
                        ": it is no longer \"auto\", so Transformers' arguments must have the same value"));
            }
        }
        std::ranges::copy_if(
            imported.notices, std::back_inserter(rewrite.gaps.notices),
            [](const std::string& notice) { return notice.find(": not given") == std::string::npos; });
        return rewrite;
    }

    const Config& config_;
    const TrainerFormat& trainer_;
    ImportOptions options_;
    PlanPtr old_;
    Wish wish_;
};

} // namespace

Rewrite rewriteConfig(const Plan& design, const Config& config, const TrainerFormat& trainer,
                      ImportOptions options, bool isWhole) {
    return Rewriter(design, config, trainer, std::move(options), isWhole).inPlace();
}

Rewrite writeSnippet(const Plan& design, const TrainerFormat& trainer, ImportOptions options) {
    const Config empty{.syntax = trainer.traits.snippet.syntax, .program = trainer.traits.snippet.program};
    return Rewriter(design, empty, trainer, std::move(options), true).afresh();
}

} // namespace lrlab
