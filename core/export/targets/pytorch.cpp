#include "core/curves/python_curve.h"
#include "core/export/export_target.h"
#include "core/export/template.h"
#include "generated/pytorch_template.h"

#include <algorithm>
#include <ostream>

namespace lrlab {
namespace {

/// A user's text as a literal that no content can break out of.
std::string pythonString(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string literal = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < ' ' || byte == 0x7f) {
            literal += {'\\', 'x', digits[byte >> 4U], digits[byte & 15U]};
        } else {
            literal.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
        }
    }
    return literal + '"';
}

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
        design += cat(functions, "GROUPS: list[dict[str, Any]] = [\n", groups, "]\n");
        return fillTemplate(pytorchTemplate, {{"header", header()}, {"design", design}}, needs_);
    }

private:
    std::string header() const {
        const Spec& settings = plan_.project.settings;
        std::string loop =
            "    for batch in batches:\n        optimizer.zero_grad()\n        loss_of(batch).backward()\n";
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
        return cat("\"\"\"A schedule of ", counted(plan_.timeline.steps, "step"),
                   ", designed in lrlab. It is yours, with no conditions.\n\n",
                   "    optimizer = make_optimizer(model)\n",
                   "    scheduler = make_scheduler(optimizer)  # total_steps=... stretches it to your run\n",
                   loop, "        optimizer.step()\n        scheduler.step()\n\"\"\"\n");
    }

    std::string curveFunction(const PlannedCurve& curve) {
        if (!curve.given) {
            names_.emplace_back();
            return {};
        }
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

    static std::string torchClass(const Spec& optimizer) {
        const OptimizerKind& kind = optimizerKind(optimizer);
        return optimizer.flag("decoupled") && !kind.torchDecoupledClass.empty() ? kind.torchDecoupledClass
                                                                                : kind.torchClass;
    }

    std::string options(std::size_t index) {
        const Spec& optimizer = plan_.groups[index].optimizer;
        Strings items;
        for (const Field& field : optimizer.kind().fields) {
            if (!isSharedOptimizerField(field) && optimizer.given().contains(field.name)) {
                const std::string flag =
                    field.type == FieldType::Flag && optimizer.flag(field.name) ? "True" : "False";
                items.push_back(
                    cat("\"", field.name,
                        "\": ", field.type == FieldType::Flag ? flag : exact(optimizer.number(field.name))));
            }
        }
        const bool decaysByHook =
            optimizer.flag("decoupled") && optimizerKind(optimizer).torchDecoupledClass.empty();
        needIf(decaysByHook, {"hook", "decoupled"});
        const PlannedCurve* decay = plan_.curve(index, Channel::WeightDecay);
        if (decay && (decaysByHook || !decay->given)) {
            items.push_back(
                cat(decaysByHook ? "\"decoupled_decay\": " : "\"weight_decay\": ", decay->curve.at(0)));
        }
        return "{" + join(items, ", ") + "}";
    }

    std::string groupEntry(std::size_t index) {
        const GroupPlan& group = plan_.groups[index];
        Strings patterns;
        for (const std::string& pattern : group.match) {
            patterns.push_back(pythonString(pattern));
        }
        Strings curves;
        for (const Channel channel : allChannels) {
            if (const auto curve = group.curves[channel]; curve && plan_.curves[*curve].given) {
                curves.push_back(cat("\"", channelName(channel), "\": ", names_[*curve]));
            }
        }
        std::string entry = "    {\n";
        const auto add = [&](const char* key, const std::string& value) {
            entry += cat("        \"", key, "\": ", value, ",\n");
        };
        add("name", pythonString(group.name));
        add("match", "[" + join(patterns, ", ") + "]");
        add("optimizer", "torch.optim." + torchClass(group.optimizer));
        add("options", options(index));
        add("curves", "{" + join(curves, ", ") + "}");
        if (group.lrScale != 1) {
            add("lr_scale", exact(group.lrScale));
        }
        if (needIf(group.thawsAt > 0, {"hook", "frozen", "stretch"})) {
            add("thaws_at", group.thawsAt == never ? "None" : cat(group.thawsAt));
        }
        if (needIf(group.optimizer.whole("interval") > 1, {"hook", "interval"})) {
            add("interval", cat(group.optimizer.whole("interval")));
        }
        needIf(torchClass(group.optimizer) != torchClass(plan_.groups.front().optimizer), {"mixed"});
        if (const PlannedCurve* momentum = plan_.curve(index, Channel::Momentum);
            momentum && torchClass(group.optimizer) == "RMSprop") {
            const Curve& curve = momentum->curve;
            needIf(curve.at(curve.lowestStep()) == 0 && curve.peak() > 0, {"hook", "late_momentum"});
        }
        return entry + "    },\n";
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
    const Spec& settings = plan.project.settings;
    if (settings.whole("accumulate") == 1 && !settings.find("clip_norm")) {
        return {};
    }
    return {"accumulation and clipping belong to your training loop; the top of the file shows them"};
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
