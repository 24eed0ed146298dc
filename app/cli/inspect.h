#pragma once

namespace CLI {
class App;
}

namespace lrlab::cli {

void addInspectCommand(CLI::App& app);

} // namespace lrlab::cli
