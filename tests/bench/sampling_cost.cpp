// What sampling each group's gradient norm and update ratio adds to a run. Two runs of each project, one
// sampled and one not, take turns in one engine, so a machine whose speed drifts slows both alike.
// Usage: sampling_cost [DEVICE]
#include "core/client/run.h"
#include "core/engine/local_link.h"
#include "core/project/project_file.h"
#include "core/project/splits.h"

#include <algorithm>
#include <iostream>

namespace {

using namespace lrlab;

constexpr int repeats = 9;

double costShare(const PlanPtr& plan, LocalLink& link, bool sampledFirst) {
    Run plain(plan, link.sender(), {.validate = false});
    Run sampled(plan, link.sender(), {.validate = false, .sampleGroups = true});
    (sampledFirst ? sampled : plain).start();
    conduct(sampledFirst ? plain : sampled, link, [&](const Event* event) {
        if (event) {
            (sampledFirst ? sampled : plain).receive(*event);
        }
    });
    while (const auto event = link.receive()) {
        (sampledFirst ? sampled : plain).receive(*event);
    }
    return sampled.record().seconds / plain.record().seconds - 1;
}

void report(const char* title, const std::string& members, LocalLink& link) {
    const PlanPtr whole = makePlan(parseProject(cat(R"({"lrlab": 1, "lr": 1e-4, )", members, "}")).project);
    const PlanPtr plan = makePlan(splitByLayer(*whole));
    Numbers shares(repeats);
    for (int i = 0; i < repeats; ++i) {
        shares[i] = 100 * costShare(plan, link, i % 2 == 0);
    }
    std::ranges::sort(shares);
    std::cout << cat("| ", title, " | ", plan->groups.size(), " | ", fixed(shares[repeats / 2], 1), "% | ",
                     fixed(shares.front(), 1), " to ", fixed(shares.back(), 1), "% |")
              << '\n'
              << std::flush;
}

std::string mlp(const char* source, int batch, const std::string& hidden, const char* optimizer, int steps) {
    return cat(R"("data": {"source": ")", source, R"(", "batch_size": )", batch,
               R"(}, "model": {"kind": "mlp", "hidden": [)", hidden, R"(]}, "optimizer": {"kind": ")",
               optimizer, R"("}, "steps": )", steps);
}

} // namespace

int main(int argc, char** argv) try {
    LocalLink link({argc > 1 ? argv[1] : "cpu", 1});
    report("Rosenbrock, SGD", R"("model": {"kind": "surface"}, "steps": 10000)", link);
    report("Spirals, MLP 32, 32, SGD", mlp("spirals", 64, "32, 32", "sgd", 4000), link);
    report("Spirals, MLP of 200 layers of 8, Adam",
           mlp("spirals", 64, join(Strings(199, "8"), ","), "adam", 200), link);
    report("Fashion-MNIST, MLP 64, 32, AdamW", mlp("fashion-mnist", 64, "64, 32", "adamw", 2000), link);
    report("Fashion-MNIST, MLP 256, 128, SGD", mlp("fashion-mnist", 64, "256, 128", "sgd", 1000), link);
    report("Fashion-MNIST, MLP 256, 128, SGD, batch 1", mlp("fashion-mnist", 1, "256, 128", "sgd", 2000),
           link);
    report("Fashion-MNIST, CNN, SGD",
           R"("data": {"source": "fashion-mnist"}, "model": {"kind": "cnn"}, "steps": 100)", link);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
