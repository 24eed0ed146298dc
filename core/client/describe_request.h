#pragma once

#include "core/client/experiment.h"

namespace lrlab {

/// A question to an engine about the user's own data or script.
/// The window reads no data and runs no script. The answer is part of the project, so planning stays pure.
class DescribeRequest final : public Experiment {
public:
    /// `subject` is a `data` or a `python` model, with absolute paths.
    DescribeRequest(Spec subject, SendRequest send);

    void start() override;
    void receive(const Event& event) override;
    void setPaused(bool /*paused*/) override {}
    /// It is done at once, with no answer.
    void stop() override;
    void abandon() override { stop(); }
    void fail(const std::string& reason) override;

    bool done() const override { return answer_ || failure_ || stopped_; }
    bool paused() const override { return false; }
    /// In hundredths of the reading.
    Progress progress() const override { return {percent_, 100, {}, {}}; }
    const event::Failed* failure() const override { return failure_ ? &*failure_ : nullptr; }

    const Spec& subject() const { return subject_; }
    const std::optional<Description>& answer() const { return answer_; }
    /// Null until data has been read. Beside a failure, it is what could still be read.
    const std::shared_ptr<const Inspection>& inspection() const { return inspection_; }

private:
    Spec subject_;
    SendRequest send_;
    RunId id_;
    Step percent_ = 0;
    std::optional<Description> answer_;
    std::shared_ptr<const Inspection> inspection_;
    std::optional<event::Failed> failure_;
    bool stopped_ = false;
};

using DescribeRequestPtr = std::shared_ptr<DescribeRequest>;

} // namespace lrlab
