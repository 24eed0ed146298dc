#include "core/export/torch_code.h"

#include "core/curves/curves.h"
#include "core/export/python_file.h"
#include "core/export/simplifying.h"
#include "core/project/combinations.h"

namespace lrlab {

TorchCode::TorchCode(Draft& draft, TorchHost host)
    : draft_(draft), plan_(draft.plan), host_(std::move(host)), functions_(draft.plan) {
    checkOptimizers();
    if (needIf(draft.perEpoch && host_.stepsPerEpoch, {"per_epoch"})) {
        checkEpochs();
    }
    needIf(host_.ownLoop, {"own_loop"});
    sections_["heading"] =
        cat("class Schedule(torch.optim.lr_scheduler.LRScheduler):\n", R"(    """Call `step()` after each )",
            needs_.contains("per_epoch") ? "epoch" : "`optimizer.step()`", ".\"\"\"\n\n");
    sections_["construction"] = "        super().__init__(optimizer)\n";
    if (const auto optimizer = soleTorchOptimizer(plan_)) {
        writePlain(*optimizer);
    } else {
        writeGrouped();
    }
    writePosition();
}

std::optional<double> TorchCode::hostClipNorm() const {
    return needs_.contains("clip") ? std::nullopt : draft_.clipNorm();
}

Export TorchCode::file(const std::string& usage, const std::string& hostPart) const {
    Strings parts;
    const auto addIf = [&](bool holds, const char* name) {
        parts.push_back(holds ? fillTemplate(name, sections_, needs_) : "");
    };
    addIf(needs_.contains("lion"), "torch_lion");
    parts.push_back(functions_.text(constants_, groups_, needs_.contains("stretch")));
    addIf(true, needs_.contains("grouped") ? "torch_groups" : "torch_plain");
    addIf(true, needs_.contains("lambda") ? "torch_lambda" : "torch_schedule");
    addIf(needs_.contains("hook"), "torch_hooks");
    addIf(needs_.contains("mixed"), "torch_mixed");
    parts.push_back(hostPart);
    return pythonExport(draft_, usage, parts, functions_);
}

void TorchCode::checkOptimizers() {
    for (std::size_t group = 0; group < plan_.groups.size(); ++group) {
        for (std::size_t stage = 0; stage < plan_.groups[group].stages.size(); ++stage) {
            const TorchOptimizer optimizer = torchOptimizer(plan_, group, stage);
            if (optimizer.className.ends_with("Muon")) {
                draft_.notice("torch.optim has Muon from PyTorch 2.9 on");
            }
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

void TorchCode::writePosition() {
    const bool perEpoch = needs_.contains("per_epoch");
    const std::string count =
        needs_.contains("grouped") ? "self.last_epoch" : "min(self.last_epoch, self.total_steps - 1)";
    // With only constants there is no position to work out.
    const bool moves =
        needs_.contains("grouped") || sections_["values"].find("(step, total)") != std::string::npos;
    const std::string position =
        perEpoch ? cat("        epoch = ", count, " * DESIGN_EPOCHS // self.total_steps\n",
                       "        step, total = epoch * EPOCH_STEPS, DESIGN_STEPS\n")
                 : cat("        step, total = ", count, ", self.total_steps\n");
    sections_["position"] = moves ? position : "";
}

std::string TorchCode::plainValue(Channel channel, const char* place) {
    const PlannedCurve& curve = *plan_.curve(0, channel);
    const double scale = plan_.groups.front().scale(channel);
    if (isConstant(curve.spec) || needs_.contains("torch_class")) {
        return pythonNumber(curve.curve.at(0) * scale);
    }
    return cat("float(", functionOf(curve), place, ")", scale == 1 ? "" : cat(" * ", scale));
}

/// The scheduler's lines for the channels besides the rate. The export's own optimizer has its constants
/// already.
std::string TorchCode::plainSettings(bool withMomentum) {
    std::string lines;
    for (const Channel channel : {Channel::Momentum, Channel::Beta2, Channel::WeightDecay}) {
        const PlannedCurve* curve = plan_.curve(0, channel);
        if (!curve || !curve->given || needs_.contains("closure") ||
            (!host_.ownLoop && isConstant(curve->spec)) || (channel == Channel::Momentum && !withMomentum)) {
            continue;
        }
        const std::string value = plainValue(channel, "(step, total)");
        if (channel != Channel::WeightDecay) {
            needs_.insert({"set_channel", channelName(channel)});
            lines += cat("            set_channel(group, \"", channelName(channel), "\", ", value, ")\n");
        } else {
            lines += cat("            group[\"weight_decay\"] = ",
                         needIf(host_.ownLoop || draft_.spareNorms, {"spared"}) ? "0.0 if spared else " : "",
                         value, "\n");
        }
    }
    const char* loop = needs_.contains("spared")
                           ? "        for group, spared in zip(self.optimizer.param_groups, self.spared):\n"
                           : "        for group in self.optimizer.param_groups:\n";
    return lines.empty() ? "" : loop + lines;
}

void TorchCode::writeTorchClass(const TorchScheduler& scheduler) {
    needs_.insert("torch_class");
    sections_["heading"] = cat("from torch.optim.lr_scheduler import ", scheduler.className,
                               "\nclass Schedule(", scheduler.className, "):\n",
                               R"(    """Starts from the design's rate, whatever the optimizer's was. )",
                               R"(Past the end its last values hold.""")", "\n\n");
    sections_["first_rate"] =
        cat("            group[\"initial_lr\"] = ", pythonNumber(scheduler.baseRate), "\n");
    Keywords arguments = scheduler.arguments;
    arguments.emplace(arguments.begin(), "", "optimizer");
    for (auto& argument : arguments) {
        argument.second = replaceAll(argument.second, "total", "total_steps");
    }
    const std::string call = pythonCall("super().__init__", arguments, 2);
    needIf(call.find("stretch(") != std::string::npos, {"stretch"});
    sections_["construction"] = cat(
        replaceAll(plainSettings(!scheduler.setsMomentum), "self.optimizer", "optimizer"),
        scheduler.comment.empty() ? "" : cat("        # ", scheduler.comment, "\n"), "        ", call, "\n");
    sections_["values"] = "        return super().get_lr()\n";
}

void TorchCode::writePlain(const TorchOptimizer& optimizer) {
    bool onlyRate = false;
    if (const auto scheduler = torchScheduler(plan_); scheduler && !needs_.contains("per_epoch")) {
        writeTorchClass(*scheduler);
    } else {
        const std::string rate = plainValue(Channel::Lr, "(step, total)");
        const std::string settings = plainSettings();
        sections_["values"] =
            cat(settings, "        return [", rate, "] * len(self.optimizer.param_groups)\n");
        onlyRate = settings.empty() && !needs_.contains("range_check") && !needs_.contains("per_epoch");
    }
    Keywords arguments = constructorArguments(
        optimizer, [&](Channel channel) { return plainValue(channel, "(0, DESIGN_STEPS)"); });

    // LambdaLR scales the optimizer's first rate, and the user's own optimizer may have any.
    if (needIf(!host_.ownLoop && onlyRate && varies(plan_.rate(0).curve), {"lambda"})) {
        const double scale = plan_.groups.front().lrScale;
        constants_.emplace_back("PEAK", pythonNumber(plan_.rate(0).peak()));
        arguments.front().second = scale == 1 ? "PEAK" : cat("PEAK * ", scale);
    }
    if (host_.ownLoop) {
        groups_ = cat(R"(GROUPS: list[dict[str, Any]] = [{"name": )", pythonString(plan_.groups.front().name),
                      R"(, "match": ["*"]}])", "\n");
    }
    arguments.emplace(arguments.begin(), "",
                      host_.ownLoop ? R"([{"params": list(trained.values()), "name": GROUPS[0]["name"]}])"
                                    : "trained.values()");
    sections_["optimizer"] = cat("    ", pythonCall("return " + optimizer.className, arguments, 1), "\n");
}

void TorchCode::writeGrouped() {
    needs_.insert({"grouped", "set_channel", "momentum", "beta2"});
    needIf(plan_.groups.size() == 1, {"one_group"});
    groups_ = "GROUPS: list[dict[str, Any]] = [\n";
    for (std::size_t i = 0; i < plan_.groups.size(); ++i) {
        groups_ += cat("    ", groupEntry(i), ",\n");
    }
    groups_ += "]\n";
    for (const char* block : {"frozen", "interval", "coupled", "decoupled", "late_momentum"}) {
        needIf(needs_.contains(block), {"each_parameter"});
    }
    if (needIf(!host_.ownLoop && draft_.freezes() && draft_.clipNorm(), {"clip"})) {
        constants_.emplace_back("CLIP_NORM", pythonNumber(*draft_.clipNorm()));
    }
}

/// The entries that say how the group is updated under one of its optimizers.
Keywords TorchCode::stageEntries(std::size_t index, std::size_t stage) {
    const TorchOptimizer optimizer = torchOptimizer(plan_, index, stage);
    needs_.insert(optimizer.needs.begin(), optimizer.needs.end());
    needIf(optimizer.className != torchOptimizer(plan_, 0, 0).className, {"mixed"});
    Keywords curves;
    for (const Channel channel : allChannels) {
        const bool takes = optimizerKind(optimizer.spec).fallback(channel) &&
                           (channel == Channel::Lr || !optimizer.needs.contains("closure"));
        if (const PlannedCurve* curve = plan_.curve(index, channel); curve && takes && curve->given) {
            curves.emplace_back(channelName(channel), functionOf(*curve));
        }
    }
    const std::size_t depth = stage == 0 ? 2 : 4;
    Keywords entries{{"optimizer", optimizer.className},
                     {"options", pythonDictionary("", optimizer.options, depth)},
                     {"curves", pythonDictionary("", curves, depth)}};
    if (needIf(optimizer.spec.whole("interval") > 1, {"hook", "interval"})) {
        entries.emplace_back("interval", cat(optimizer.spec.whole("interval")));
        if (needIf(optimizer.spec.flag("average"), {"average"})) {
            entries.emplace_back("average", "True");
        }
    }
    return entries;
}

std::string TorchCode::groupEntry(std::size_t index) {
    const GroupPlan& group = plan_.groups[index];
    Keywords entries{{"name", pythonString(group.name)}, {"match", pythonStrings(group.match)}};
    std::ranges::move(stageEntries(index, 0), std::back_inserter(entries));
    if (group.lrScale != 1) {
        entries.emplace_back("lr_scale", exact(group.lrScale));
    }
    if (needIf(group.thawsAt > 0, {"hook", "frozen", "stretch"})) {
        entries.emplace_back("thaws_at", group.thawsAt == never ? "None" : cat(group.thawsAt));
    }
    Strings switches;
    for (std::size_t stage = 1; stage < group.stages.size(); ++stage) {
        Keywords later = stageEntries(index, stage);
        later.emplace(later.begin(), "at", cat(group.stages[stage].from));
        switches.push_back(pythonDictionary("", later, 3));
    }
    if (needIf(!switches.empty(), {"hook", "mixed", "switch", "stretch"})) {
        entries.emplace_back("switches", pythonList("", switches, 2));
    }
    return pythonDictionary("", entries, 1);
}

std::string TorchCode::functionOf(const PlannedCurve& curve) {
    std::string name = functions_.nameOf(curve);
    // These can grow without bound, and so leave the channel's range in a longer run.
    const bool open = curve.spec.find("expr") || (curve.spec.find("gamma") && curve.spec.number("gamma") > 1);
    if (needIf(open && !needs_.contains("per_epoch"), {"range_check"})) {
        const std::string line =
            cat("            check_range(\"", channelName(curve.channel), "\", ", name, ", total_steps)\n");
        std::string& checks = sections_["range_checks"];
        checks += checks.find(line) == std::string::npos ? line : "";
    }
    return name;
}

bool TorchCode::needIf(bool holds, std::initializer_list<const char*> blocks) {
    if (holds) {
        needs_.insert(blocks.begin(), blocks.end());
    }
    return holds;
}

} // namespace lrlab
