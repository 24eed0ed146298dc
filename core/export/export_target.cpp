#include "core/export/export_target.h"

#include "core/export/config_export.h"
#include "core/export/draft.h"

#include <ostream>

namespace lrlab {

const ExportTarget& pytorchTarget();
const ExportTarget& lightningTarget();
const ExportTarget& transformersTarget();
const ExportTarget& fastaiTarget();
const ExportTarget& optaxTarget();
const ExportTarget& kerasTarget();
const ExportTarget& deepspeedTarget();
const ExportTarget& mmengineTarget();
const ExportTarget& jsonTarget();
const ExportTarget& yamlTarget();
const ExportTarget& csvTarget();

namespace {

/// Takes text up to a limit, then fails the stream, at which writers stop.
class LimitedBuffer : public std::streambuf {
public:
    LimitedBuffer(std::string& text, std::size_t limit) : text_(text), limit_(limit) {}

protected:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override {
        const std::size_t taken = std::min(static_cast<std::size_t>(count), limit_ - text_.size());
        text_.append(bytes, taken);
        return static_cast<std::streamsize>(taken);
    }

    int_type overflow(int_type letter) override {
        const char byte = traits_type::to_char_type(letter);
        return xsputn(&byte, 1) == 1 ? letter : traits_type::eof();
    }

private:
    std::string& text_;
    std::size_t limit_;
};

bool holdsAll(const ExportTarget& target, Draft draft) {
    try {
        target.prepare(draft);
    } catch (const ExportRefusal&) {
        return false;
    }
    return draft.compromises.empty();
}

ExportRefusal refusalOf(const std::vector<Compromise>& compromises) {
    constexpr std::size_t shown = 4;
    std::string problem = compromises.front().problem;
    for (std::size_t i = 1; i < std::min(shown, compromises.size()); ++i) {
        problem += cat("; ", compromises[i].field, ": ", compromises[i].problem);
    }
    if (compromises.size() > shown) {
        problem += cat("; and ", compromises.size() - shown, " more");
    }
    ExportRefusal refusal(compromises.front().field, problem);
    refusal.approximable = true;
    return refusal;
}

std::string resumingText(const ExportTarget& target, const ResumePoint& from) {
    return cat(
        "This is the run's own schedule until step ", grouped(from.step),
        ". Stop the run and resume it from ",
        from.checkpoint.empty() ? "a checkpoint at or before that step" : from.checkpoint, ": ",
        target.resuming
            ? target.resuming(from)
            : "put this schedule in place of the old one, and go on counting steps from the checkpoint's.");
}

Export settled(const ExportTarget& target, Draft draft, bool approximate) {
    Export prepared = target.prepare(draft);
    try {
        std::ranges::move(settleCompromises(draft.compromises, approximate),
                          std::back_inserter(prepared.notices));
    } catch (ExportRefusal& refusal) {
        refusal.approximation =
            prepared.approximation ? std::make_shared<Approximation>(*prepared.approximation) : nullptr;
        throw;
    }
    if (draft.plan.project.settings.find("ema") && !draft.averaging.empty()) {
        draft.notice("ema: " + draft.averaging);
    }
    prepared.notices.insert(prepared.notices.end(), draft.notices.begin(), draft.notices.end());
    prepared.resuming = draft.resumption ? resumingText(target, *draft.resumption) : "";
    return prepared;
}

} // namespace

const Registry& exportTargets() {
    static const Registry targets = [] {
        Registry all{&pytorchTarget(), &lightningTarget(), &transformersTarget(), &fastaiTarget(),
                     &optaxTarget(),   &kerasTarget(),     &mmengineTarget(),     &deepspeedTarget()};
        for (const ExportTarget& target : trainerTargets()) {
            all.push_back(&target);
        }
        all.insert(all.end(), {&jsonTarget(), &yamlTarget(), &csvTarget()});
        return all;
    }();
    return targets;
}

const ExportTarget& findExportTarget(std::string_view name, const std::string& path) {
    return static_cast<const ExportTarget&>(findKind(exportTargets(), name, path));
}

Strings settleCompromises(const std::vector<Compromise>& compromises, bool approximate) {
    if (!approximate && !compromises.empty()) {
        throw refusalOf(compromises);
    }
    Strings notices;
    for (const Compromise& made : compromises) {
        notices.push_back(cat(made.field, ": ", made.problem, ", so ", made.instead));
    }
    return notices;
}

Export prepareExport(const ExportTarget& target, const PlanPtr& plan, const ExportOptions& options) {
    const Draft draft = makeDraft(*plan, options);
    try {
        return settled(target, draft, options.approximate);
    } catch (ExportRefusal& refusal) {
        const auto able = std::ranges::find_if(target.relatives, [&](const std::string& name) {
            return holdsAll(findExportTarget(name), draft);
        });
        refusal.nearest = able == target.relatives.end() ? "" : *able;
        throw;
    }
}

ExportText exportText(const Export& prepared, std::size_t maxBytes) {
    ExportText result;
    LimitedBuffer buffer(result.text, maxBytes);
    std::ostream stream(&buffer);
    prepared.write(stream);
    result.complete = stream.good();
    if (!result.complete) {
        result.text.resize(result.text.rfind('\n') + 1);
    }
    return result;
}

} // namespace lrlab
