#include "core/export/torch_code.h"

#include "core/curves/curves.h"
#include "core/export/groups_code.h"
#include "core/export/python_file.h"
#include "core/export/simplifying.h"
#include "core/project/combinations.h"

#include <algorithm>

namespace lrlab {

TorchCode::TorchCode(Draft& draft, TorchHost host)
    : draft_(draft), plan_(draft.plan), host_(std::move(host)), functions_(draft.plan) {
    checkOptimizers();
    if (needIf(draft.perEpoch && host_.stepsPerEpoch, {"per_epoch"})) {
        checkEpochs();
    }
    needIf(host_.makesOptimizer, {"trainers_optimizer"});
    needIf(plan_.groups.size() > 1, {"groups"});
    needIf(!host_.ownLoop && draft.freezes() && draft.clipNorm(), {"hook", "clip"});
    if (const Spec& settings = plan_.project.settings; needIf(settings.find("ema") != nullptr, {"ema"})) {
        constants_.emplace_back("EMA_DECAY", pythonNumber(settings.number("ema")));
        draft.averaging = host_.ownLoop ? ""
                                        : "call make_average(model, optimizer) once they exist, and validate "
                                          "the model that it returns";
    }
    std::vector<Keywords> groups;
    groups.reserve(plan_.groups.size());
    for (std::size_t i = 0; i < plan_.groups.size(); ++i) {
        groups.push_back(groupEntries(i));
    }
    for (Keywords& entries : groups) {
        for (const auto& [block, flag] : {std::pair("hook", "hooked"), {"uneven", "uneven"}}) {
            if (needs_.contains(block)) {
                entries.emplace_back(flag, "True");
            }
        }
    }
    groups_ = groupsCode(plan_, groups);
}

std::optional<double> TorchCode::hostClipNorm() const {
    return needs_.contains("clip") ? std::nullopt : draft_.clipNorm();
}

Export TorchCode::file(const std::string& usage, const std::string& hostPart) const {
    Keywords constants = constants_;
    if (std::ranges::count(namesIn(hostPart), "ACCUMULATE") > 0) {
        constants.emplace_back("ACCUMULATE", cat(draft_.accumulate()));
    }
    const std::string torch = "PyTorch 2.7";
    return pythonExport(draft_,
                        {.oldest = host_.oldest.empty() ? torch : cat(torch, " and ", host_.oldest),
                         .usage = usage,
                         .parts = {functions_.constants(constants), functions_.definitions() + groups_,
                                   fillTemplate("for_torch", {}, needs_), hostPart},
                         .conditions = needs_},
                        functions_);
}

void TorchCode::checkOptimizers() {
    for (std::size_t group = 0; group < plan_.groups.size(); ++group) {
        for (std::size_t stage = 0; stage < plan_.groups[group].stages.size(); ++stage) {
            const TorchOptimizer optimizer = torchOptimizer(plan_, group, stage);
            if (needIf(optimizer.needs.contains("closure"), {"closure"}) && !host_.takesClosure) {
                throw ExportRefusal(optimizerPath(plan_.project, group, stage),
                                    cat(host_.name, " cannot give ", optimizer.spec.kind().name,
                                        " a closure that works out a whole step's loss again"));
            }
        }
    }
}

void TorchCode::checkEpochs() {
    const std::string who = "a scheduler that is stepped once an epoch";
    const Step epoch = *plan_.timeline.stepsPerEpoch;
    dropIntervals(draft_, who);
    const auto check = [&](const std::string& path, const char* deed, Step step) {
        if (step != never && step % epoch != 0) {
            draft_.compromise({path, cat(who, " cannot ", deed, " at step ", step, ", within an epoch"),
                               cat("that waits for step ", stairCount(step, epoch) * epoch)});
        }
    };
    for (std::size_t i = 0; i < plan_.groups.size(); ++i) {
        check(itemPath("groups", i) + ".frozen", "thaw a group", plan_.groups[i].thawsAt);
        for (std::size_t stage = 1; stage < plan_.groups[i].stages.size(); ++stage) {
            check(optimizerPath(plan_.project, i, stage) + ".at", "switch",
                  plan_.groups[i].stages[stage].from);
        }
    }
    constants_ = {{"EPOCH_STEPS", cat(epoch)}, {"DESIGN_EPOCHS", cat(stairCount(draft_.steps(), epoch))}};
}

/// The entries that say how the group is updated under one of its optimizers.
Keywords TorchCode::stageEntries(std::size_t index, std::size_t stage) {
    TorchOptimizer optimizer = torchOptimizer(plan_, index, stage);
    needs_.insert(optimizer.needs.begin(), optimizer.needs.end());
    needIf(optimizer.className != torchOptimizer(plan_, 0, 0).className, {"mixed", "uneven"});
    Keywords curves;
    for (const Channel channel : allChannels) {
        const bool takes = optimizerKind(optimizer.spec).fallback(channel) &&
                           (channel == Channel::Lr || !optimizer.needs.contains("closure"));
        if (const PlannedCurve* curve = plan_.curve(index, channel); curve && takes && curve->given) {
            curves.emplace_back(channelName(channel), curveOf(*curve));
        }
    }
    if (host_.makesOptimizer) {
        return {{"curves", pythonDictionary("", curves, 2)}};
    }
    if (needs_.contains("clip")) {
        optimizer.options.emplace_back("clip_norm", pythonNumber(*draft_.clipNorm()));
    }
    const std::size_t depth = stage == 0 ? 2 : 4;
    Keywords entries{{"optimizer", optimizer.className},
                     {"options", pythonDictionary("", optimizer.options, depth)},
                     {"curves", pythonDictionary("", curves, depth)}};
    if (needIf(optimizer.spec.whole("interval") > 1, {"hook", "uneven"})) {
        entries.emplace_back("interval", cat(optimizer.spec.whole("interval")));
        if (needIf(optimizer.spec.flag("average"), {"average"})) {
            entries.emplace_back("average", "True");
        }
    }
    return entries;
}

Keywords TorchCode::groupEntries(std::size_t index) {
    const GroupPlan& group = plan_.groups[index];
    Keywords entries = stageEntries(index, 0);
    if (needIf(group.sparesNorms && !host_.makesOptimizer && !needs_.contains("closure"), {"spare_norms"})) {
        entries.emplace_back("spare_norms", "True");
    }
    if (needIf(group.thawsAt > 0, {"hook", "uneven"})) {
        entries.emplace_back("thaws_at", group.thawsAt == never ? "None" : cat(group.thawsAt));
    }
    Strings switches;
    for (std::size_t stage = 1; stage < group.stages.size(); ++stage) {
        Keywords later = stageEntries(index, stage);
        later.emplace(later.begin(), "at", cat(group.stages[stage].from));
        switches.push_back(pythonDictionary("", later, 3));
    }
    if (needIf(!switches.empty(), {"hook", "mixed", "switch", "uneven"})) {
        entries.emplace_back("switches", pythonList("", switches, 2));
    }
    return entries;
}

std::string TorchCode::curveOf(const PlannedCurve& curve) {
    if (isConstant(curve.spec)) {
        return pythonNumber(curve.spec.number("value"));
    }
    // These can grow without bound, and so leave the channel's range in a longer run.
    needIf(curve.spec.find("expr") || (curve.spec.find("gamma") && curve.spec.number("gamma") > 1),
           {"range_check"});
    return functions_.nameOf(curve);
}

bool TorchCode::needIf(bool holds, std::initializer_list<const char*> blocks) {
    if (holds) {
        needs_.insert(blocks.begin(), blocks.end());
    }
    return holds;
}

} // namespace lrlab
