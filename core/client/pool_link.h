#pragma once

#include "core/client/command_link.h"
#include "core/client/engine_pool.h"

namespace lrlab {

/// The engines of several commands, as one. The loss of one is a notice, and of the last a runtime_error.
class PoolLink final : public EngineLink {
public:
    explicit PoolLink(const Strings& commands);

    void send(Request request) override { pool_.send(std::move(request)); }
    std::optional<Event> receive() override;

private:
    EnginePool pool_;
    std::map<EnginePool::MemberId, std::unique_ptr<CommandLink>> links_;
};

} // namespace lrlab
