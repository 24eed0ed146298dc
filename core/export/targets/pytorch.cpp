#include "core/curves/python_curve.h"
#include "core/export/export_target.h"
#include "core/export/python_text.h"
#include "core/export/template.h"
#include "core/export/torch_optimizers.h"
#include "generated/pytorch_template.h"

#include <algorithm>
#include <ostream>

namespace lrlab {
namespace {

class Exporter {
public:
    explicit Exporter(const Plan& plan) : plan_(plan) {}

    std::string text() {
        std::string functions;
        for (const PlannedCurve& curve : plan_.curves) {
            functions += curveFunction(curve);
        }
        std::string groups;
        for (std::size_t i = 0; i < plan_.groups.size(); ++i) {
            groups += groupEntry(i);
        }
        std::string design = cat("DESIGN_STEPS = ", plan_.timeline.steps, "\n\n\n");
        for (const std::string& definition : definitions_) {
            design += definition + "\n\n";
        }
        needIf(design.find("stretch(") != std::string::npos, {"stretch"});
        needIf((design + functions).find("math.") != std::string::npos, {"math"});
        for (const char* block : {"frozen", "interval", "coupled", "decoupled", "late_momentum"}) {
            needIf(needs_.contains(block), {"each_parameter"});
        }
        design += cat(functions, "GROUPS: list[dict[str, Any]] = [\n", groups, "]\n");
        return fillTemplate(pytorchTemplate, {{"header", header()}, {"design", design}}, needs_);
    }

private:
    std::string header() const {
        const Spec& settings = plan_.project.settings;
        std::string loop =
            "    for batch in batches:\n        optimizer.zero_grad()\n        loss_of(batch).backward()\n";
        if (needs_.contains("closure")) {
            return headerWith(
                "    for batch in batches:\n\n        def closure():\n            optimizer.zero_grad()\n"
                "            loss = loss_of(batch)\n            loss.backward()\n            return loss\n\n"
                "        optimizer.step(closure)\n");
        }
        if (const Step count = settings.whole("accumulate"); count > 1) {
            loop = cat(
                "    for chunk in itertools.batched(batches, ", count, "):\n        optimizer.zero_grad()\n",
                "        for batch in chunk:\n            (loss_of(batch) / ", count, ").backward()\n");
        }
        if (settings.find("clip_norm")) {
            const bool anyFrozen = needs_.contains("frozen");
            loop += anyFrozen ? "        trained = [p for g in optimizer.param_groups if not g[\"frozen\"] "
                                "for p in g[\"params\"]]\n"
                              : "";
            loop +=
                cat("        torch.nn.utils.clip_grad_norm_(", anyFrozen ? "trained" : "model.parameters()",
                    ", ", settings.number("clip_norm"), ")\n");
        }
        return headerWith(loop + "        optimizer.step()\n");
    }

    std::string headerWith(const std::string& loop) const {
        return cat("\"\"\"A schedule of ", counted(plan_.timeline.steps, "step"),
                   ", designed in lrlab. It is yours, with no conditions.\n\n",
                   "    optimizer = make_optimizer(model)\n",
                   "    scheduler = make_scheduler(optimizer)  # total_steps=... stretches it to your run\n",
                   loop, "        scheduler.step()\n\"\"\"\n");
    }

    std::string curveFunction(const PlannedCurve& curve) {
        if (!curve.given) {
            names_.emplace_back();
            return {};
        }
        needIf(curve.spec.find("expr") != nullptr, {"formula"});
        const int number = ++curveCounts_[curve.channel];
        const std::string suffix = number == 1 ? "" : cat("_", number);
        names_.push_back(cat(channelName(curve.channel), "_at", suffix));
        std::string table = cat(channelName(curve.channel), "_values", suffix);
        std::ranges::transform(table, table.begin(), [](char letter) {
            return letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
        });
        const PythonCurve code = pythonCurve(curve.spec, plan_.context(curve), table);
        for (const std::string& definition : code.definitions) {
            if (std::ranges::find(definitions_, definition) == definitions_.end()) {
                definitions_.push_back(definition);
            }
        }
        return cat("def ", names_.back(), "(step: int, total: int) -> float:\n    return ", code.expression,
                   "\n\n\n");
    }

    /// The entries that say how the group is updated under one of its optimizers.
    Strings stageEntries(std::size_t index, std::size_t stage) {
        const GroupPlan& group = plan_.groups[index];
        const TorchOptimizer optimizer = torchOptimizer(plan_, index, stage);
        needs_.insert(optimizer.needs.begin(), optimizer.needs.end());
        needIf(optimizer.className != torchOptimizer(plan_, 0, 0).className, {"mixed"});
        Strings curves;
        for (const Channel channel : allChannels) {
            const bool takes = optimizerKind(optimizer.spec).fallback(channel) &&
                               (channel == Channel::Lr || !optimizer.needs.contains("closure"));
            if (const auto curve = group.curves[channel]; curve && takes && plan_.curves[*curve].given) {
                curves.push_back(cat("\"", channelName(channel), "\": ", names_[*curve]));
            }
        }
        Strings entries{"\"optimizer\": " + optimizer.className, "\"options\": " + optimizer.options,
                        "\"curves\": {" + join(curves, ", ") + "}"};
        if (needIf(optimizer.spec.whole("interval") > 1, {"hook", "interval"})) {
            entries.push_back(cat("\"interval\": ", optimizer.spec.whole("interval")));
            if (needIf(optimizer.spec.flag("average"), {"average"})) {
                entries.emplace_back("\"average\": True");
            }
        }
        return entries;
    }

    static std::string dictionary(const Strings& entries, std::size_t depth) {
        const std::string indent(4 * depth, ' ');
        return cat(indent, "{\n", indent, "    ", join(entries, ",\n    " + indent), ",\n", indent, "},\n");
    }

    std::string groupEntry(std::size_t index) {
        const GroupPlan& group = plan_.groups[index];
        Strings patterns;
        std::ranges::transform(group.match, std::back_inserter(patterns), pythonString);
        Strings entries{"\"name\": " + pythonString(group.name), "\"match\": [" + join(patterns, ", ") + "]"};
        std::ranges::move(stageEntries(index, 0), std::back_inserter(entries));
        if (group.lrScale != 1) {
            entries.push_back(cat("\"lr_scale\": ", group.lrScale));
        }
        if (needIf(group.thawsAt > 0, {"hook", "frozen", "stretch"})) {
            entries.push_back("\"thaws_at\": " + (group.thawsAt == never ? "None" : cat(group.thawsAt)));
        }
        std::string switches;
        for (std::size_t stage = 1; stage < group.stages.size(); ++stage) {
            Strings later = stageEntries(index, stage);
            later.insert(later.begin(), cat("\"at\": ", group.stages[stage].from));
            switches += dictionary(later, 3);
        }
        if (needIf(!switches.empty(), {"hook", "mixed", "switch", "stretch"})) {
            entries.push_back(cat("\"switches\": [\n", switches, "        ]"));
        }
        return dictionary(entries, 1);
    }

    /// Keeps the template's blocks of those names when `holds`.
    bool needIf(bool holds, std::initializer_list<const char*> blocks) {
        if (holds) {
            needs_.insert(blocks.begin(), blocks.end());
        }
        return holds;
    }

    const Plan& plan_;
    /// Of each of the plan's curves.
    Strings names_;
    PerChannel<int> curveCounts_;
    Strings definitions_;
    std::set<std::string> needs_;
};

void write(const Plan& plan, std::ostream& out) { out << Exporter(plan).text(); }

Strings omissions(const Plan& plan) {
    std::set<std::string> notes;
    const Spec& settings = plan.project.settings;
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
        for (std::size_t stage = 0; stage < plan.groups[group].stages.size(); ++stage) {
            const TorchOptimizer optimizer = torchOptimizer(plan, group, stage);
            if (optimizer.className.ends_with("Muon")) {
                notes.insert("torch.optim has Muon from PyTorch 2.9 on");
            }
            if (optimizer.needs.contains("closure")) {
                notes.insert(
                    "your closure must take in all the batches that a step accumulates, and batch norm will "
                    "update its statistics at each call");
            } else if (settings.whole("accumulate") > 1 || settings.find("clip_norm")) {
                notes.insert(
                    "accumulation and clipping belong to your training loop; the top of the file shows them");
            }
        }
    }
    return {notes.begin(), notes.end()};
}

} // namespace

const ExportTarget& pytorchTarget() {
    static const ExportTarget target{
        {.name = "pytorch",
         .label = "PyTorch code",
         .help = "One file with make_optimizer and make_scheduler. It needs only torch."},
        "schedule.py",
        write,
        omissions};
    return target;
}

} // namespace lrlab
