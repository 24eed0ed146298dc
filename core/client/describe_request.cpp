#include "core/client/describe_request.h"

#include "core/base/overloaded.h"
#include "core/data/inspection.h"
#include "core/project/own_task.h"

namespace lrlab {

DescribeRequest::DescribeRequest(Spec subject, SendRequest send)
    : subject_(std::move(subject)), send_(std::move(send)), id_(newRunId()) {}

void DescribeRequest::start() {
    if (scriptOf(subject_).empty()) {
        send_(request::Inspect{id_, subject_});
    } else {
        send_(request::Describe{id_, {.model = subject_}});
    }
}

void DescribeRequest::receive(const Event& event) {
    const RunId run = runOf(event);
    if (done() || (run != id_ && (run != 0 || !std::holds_alternative<event::Failed>(event)))) {
        return;
    }
    std::visit(
        Overloaded{[&](const event::Described& described) { answer_ = described.description; },
                   [&](const event::Inspected& inspected) {
                       inspection_ = inspected.inspection;
                       if (inspection_->refusal.empty()) {
                           answer_ = {inspection_->info};
                       } else {
                           failure_ = event::Failed{.run = id_, .message = inspection_->refusal};
                       }
                   },
                   [&](const event::Loading& loading) { percent_ = static_cast<Step>(100 * loading.share); },
                   [&](const event::Moved&) { start(); }, [&](const event::Ended&) { stopped_ = true; },
                   [&](const event::Failed& failed) { failure_ = failed; }, [](const auto&) {}},
        event);
}

void DescribeRequest::fail(const std::string& reason) {
    if (!done()) {
        failure_ = event::Failed{.message = reason};
    }
}

void DescribeRequest::stop() {
    if (!done()) {
        stopped_ = true;
        send_(request::Cancel{id_, false});
    }
}

} // namespace lrlab
