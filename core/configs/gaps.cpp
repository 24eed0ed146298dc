#include "core/configs/gaps.h"

#include "core/project/combinations.h"
#include "core/schema/field_text.h"

namespace lrlab {
namespace {

double emaOf(const Spec& settings) { return settings.find("ema") ? settings.number("ema") : -1; }

class GapFinder {
public:
    GapFinder(const Wish& wish, const Plan& applied, std::string who)
        : wish_(wish), design_(wish.design()), applied_(applied), who_(std::move(who)) {}

    Gaps find() {
        if (applied_.timeline.steps != wish_.steps()) {
            add("steps", cat(who_, " cannot run for just ", counted(wish_.steps(), "step")),
                cat("it runs for ", grouped(applied_.timeline.steps)));
        }
        compareGroups(wish_.group(), mainGroupOf(applied_), true);
        for (std::size_t own = 0; own < design_.groups.size(); ++own) {
            if (own != wish_.group()) {
                compareGroups(own, appliedTo(design_.groups[own].name), true);
            }
        }
        for (std::size_t other = 0; other < applied_.groups.size(); ++other) {
            if (other != mainGroupOf(applied_) &&
                wish_.groupNamed(applied_.groups[other].name) == wish_.group()) {
                compareGroups(wish_.group(), other, wish_.isWhole());
            }
        }
        compareSettings();
        return std::move(gaps_);
    }

private:
    std::size_t appliedTo(const std::string& name) const {
        const auto found = std::ranges::find(applied_.groups, name, &GroupPlan::name);
        return found == applied_.groups.end() ? mainGroupOf(applied_)
                                              : static_cast<std::size_t>(found - applied_.groups.begin());
    }

    void add(const std::string& field, const std::string& problem, const std::string& instead) {
        if (std::ranges::count(gaps_.compromises, field, &Compromise::field) == 0) {
            gaps_.compromises.push_back({field, problem, instead});
        }
    }

    void note(const std::string& text) {
        if (std::ranges::count(gaps_.notices, text) == 0) {
            gaps_.notices.push_back(text);
        }
    }

    void compareGroups(std::size_t own, std::size_t other, bool isStated) {
        const bool isMain = own == wish_.group() && other == mainGroupOf(applied_);
        const std::string name =
            quote(own == wish_.group() ? applied_.groups[other].name : design_.groups[own].name);
        for (const Channel channel : allChannels) {
            const PlannedCurve* wanted = design_.curve(own, channel);
            const PlannedCurve* got = applied_.curve(other, channel);
            const Deviation off = wanted && got ? deviationOf(own, other, channel) : Deviation();
            gaps_.rate = isMain && channel == Channel::Lr ? off : gaps_.rate;
            if (off.exact) {
                continue;
            }
            if (!isStated || !(wanted->given || wish_.isWhole())) {
                note(isStated ? cat(channelName(channel), ": the design gives none, so it stays ",
                                    got->curve.at(wish_.steps()))
                              : cat("the config's group ", name, " keeps its own settings"));
            } else if (isMain) {
                add(channelName(channel),
                    channel == Channel::Lr
                        ? cat("no schedule of ", who_, " gives this ", wanted->spec.kind().name,
                              " curve step for step")
                        : cat(who_, " cannot give ", channelName(channel), " these values"),
                    cat("the nearest stands in; ", off.words()));
            } else if (gaps_.rate.exact || other == mainGroupOf(applied_)) {
                addOfGroup(own, name, channel, off);
            }
        }
        if (wish_.optimizer() && isStated) {
            compareOptimizers(own, other);
        } else if (isMain && applied_.groups[other].stages.front().kind().name != "sgd") {
            note(cat("optimizer: the design names none, so it stays ",
                     applied_.groups[other].stages.front().kind().name));
        }
    }

    /// Unless it just shares the main group's trouble.
    void addOfGroup(std::size_t own, const std::string& name, Channel channel, const Deviation& off) {
        const GroupPlan& group = design_.groups[own];
        const GroupPlan& main = design_.groups[wish_.group()];
        if (own == wish_.group() || group.curves[channel] != main.curves[channel] ||
            group.scale(channel) != main.scale(channel) || (channel == Channel::Lr && group.thawsAt > 0)) {
            add(itemPath("groups", own),
                cat(who_, group.thawsAt > 0 ? " cannot freeze group " : " cannot follow the design in group ",
                    name),
                cat("in ", channelName(channel), " ", off.words()));
        }
    }

    Deviation deviationOf(std::size_t own, std::size_t other, Channel channel) const {
        const Curve& wanted = design_.curve(own, channel)->curve;
        const Curve& got = applied_.curve(other, channel)->curve;
        const double scale = applied_.groups[other].scale(channel);
        if (channel != Channel::Lr && !varies(wanted) && !varies(got) && wanted.at(0) == got.at(0)) {
            return {};
        }
        return Reference(design_, own, channel)
            .compare([&](Step step) { return got.at(step) * scale; }, got.turns());
    }

    void compareOptimizers(std::size_t own, std::size_t other) {
        const Stages& stages = design_.groups[own].stages;
        const Spec& wanted = stages.front().optimizer;
        const Spec& got = applied_.groups[other].stages.front().optimizer;
        const std::string path = optimizerPath(design_.project, own, 0);
        if (stages.size() > 1) {
            add(optimizerPath(design_.project, own, 1),
                cat(who_, " cannot switch to ", stages[1].kind().name, " at step ", stages[1].from),
                "switches are left out");
        }
        const auto isZero = [&](Channel channel) {
            return !applied_.curve(other, channel) || applied_.curve(other, channel)->curve.peak() == 0;
        };
        if (wanted.kind().name != got.kind().name && !(wanted.find("amsgrad") && got.find("amsgrad"))) {
            add(path, cat("lrlab cannot give ", who_, " the optimizer ", wanted.kind().name),
                cat("it is ", got.kind().name));
            return;
        }
        for (const Field& field : wanted.kind().fields) {
            const bool isMoot = (field.name == "decoupled" && isZero(Channel::WeightDecay)) ||
                                (field.name == "nesterov" && isZero(Channel::Momentum));
            const bool isStated = wish_.isWhole() || wanted.given().contains(field.name) ||
                                  field.type == FieldType::Flag || field.name == "warmup_steps";
            const Value* value = wanted.find(field.name);
            if (value && got.find(field.name) && *value != *got.find(field.name) && isStated && !isMoot) {
                add(childPath(path, field.name), cat(who_, " cannot set this"),
                    cat("it is ", fieldText(got, field)));
            }
        }
    }

    void compareSettings() {
        const Spec& got = applied_.project.settings;
        const double clip = got.find("clip_norm") ? got.number("clip_norm") : 0;
        if (const double wanted = wish_.clipNorm().value_or(0); wanted != clip && wanted > 0) {
            add("clip_norm", cat(who_, " cannot clip to ", wanted),
                clip > 0 ? cat("it clips to ", clip) : "it does not clip");
        } else if (wanted != clip) {
            note(cat("clip_norm: the design has none, and ", who_, " clips gradients to a norm of ", clip));
        }
        if (const Step wanted = wish_.accumulate().value_or(got.whole("accumulate"));
            wanted != got.whole("accumulate")) {
            note(cat("accumulate: not written, since ", who_, " works it out from its batch sizes"));
        }
        if (emaOf(design_.project.settings) != emaOf(got)) {
            note(got.find("ema") ? cat("ema: it stays ", got.number("ema"))
                                 : cat("ema: not written, since ", who_,
                                       " has no such setting; it changes nothing in training"));
        }
        const std::size_t main = mainGroupOf(applied_);
        const bool spares = design_.groups[wish_.group()].sparesNorms;
        if (applied_.curve(main, Channel::WeightDecay)->curve.peak() == 0 ||
            spares == applied_.groups[main].sparesNorms) {
            return;
        }
        spares
            ? add("spare_norms", cat(who_, " has one decay for all parameters"), "biases and norms decay too")
            : note(cat("spare_norms: ", who_, " spares biases and norms the decay, and the design does not"));
    }

    const Wish& wish_;
    const Plan& design_;
    const Plan& applied_;
    std::string who_;
    Gaps gaps_;
};

} // namespace

Gaps gapsOf(const Wish& wish, const Plan& applied, const std::string& who) {
    return GapFinder(wish, applied, who).find();
}

bool trainAlike(const Wish& wish, const Plan& a, const Plan& b) {
    if (a.project == b.project) {
        return true;
    }
    const Gaps gaps = gapsOf(Wish(a, wish.reading(), nullptr, true), b, "");
    return gaps.compromises.empty() && gaps.notices.empty();
}

} // namespace lrlab
