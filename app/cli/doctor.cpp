#include "app/cli/commands.h"
#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/engine/gpu_diagnosis.h"
#include "core/engine/local_link.h"
#include "core/project/project_file.h"
#include "generated/version.h"

#include <cmath>
#include <cstdio>
#include <iostream>
#include <thread>

namespace lrlab::cli {
namespace {

/// Rounding alone stays a hundred times under this in runs as short as these.
constexpr double tolerance = 1e-3;

struct Check {
    const char* title;
    std::string task;
    int runs;
};

/// A text to check a transformer on, in a file that goes with it.
class SampleText {
public:
    SampleText() : file_(std::tmpfile(), &std::fclose) {
        if (!file_) {
            throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
        }
        for (int number = 0; number < 2000; ++number) {
            std::fputs(cat(number, " squared is ", number * number, ".\n").c_str(), file_.get());
        }
        std::fflush(file_.get());
    }

    std::string path() const { return cat("/proc/self/fd/", fileno(file_.get())); }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

std::vector<Check> checksOn(const SampleText& text) {
    const std::string mlp = R"("data": {"source": "spirals"}, "model": {"kind": "mlp")";
    return {
        {"an MLP", mlp + "}", 1},
        {"four MLPs together", mlp + R"(, "activation": "gelu", "norm": "layer", "dropout": 0.1})", 4},
        {"a CNN", R"("data": {"source": "fashion-mnist", "batch_size": 16}, "model": {"kind": "cnn"})", 1},
        // Batches of 8,192 bytes are where a large card turns to other kernels.
        {"a transformer",
         cat(R"("data": {"source": "text", "context": 16, "batch_size": 512, "path": )",
             jsonLine(text.path()),
             R"(}, "model": {"kind": "transformer", "width": 16, "depth": 1, "heads": 2})"),
         1}};
}

/// The schedule changes at every step, so a device that replayed stale values would stand out.
std::vector<PlanPtr> plansOf(const Check& check) {
    std::vector<PlanPtr> plans;
    plans.reserve(check.runs);
    for (int seed = 0; seed < check.runs; ++seed) {
        const std::string text =
            cat(R"({"lrlab": 1, "steps": 16, "lr": {"kind": "one_cycle", "peak": 0.003}, )",
                R"("momentum": {"kind": "mirror"}, "seed": )", seed, ", ", check.task, "}");
        plans.push_back(makePlan(parseProject(text).project));
    }
    return plans;
}

Numbers lossesOf(const std::vector<PlanPtr>& plans, LocalLink& link) {
    const auto printNotice = [](const Event& event) {
        if (const auto* notice = std::get_if<event::Notice>(&event)) {
            std::cout << "  " << notice->message << '\n';
        }
    };
    Numbers losses;
    for (const RunRecord& record : trainTogether(plans, link, {.validate = false}, printNotice)) {
        losses.insert(losses.end(), record.loss().begin(), record.loss().end());
    }
    return losses;
}

/// Relative, and infinite where either diverged.
double largestDifference(const Numbers& got, const Numbers& wanted) {
    double largest = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (i >= got.size() || !std::isfinite(got[i] - wanted[i])) {
            return std::numeric_limits<double>::infinity();
        }
        largest = std::max(largest, std::abs(got[i] / wanted[i] - 1));
    }
    return largest;
}

bool passes(const Check& check, LocalLink& link, LocalLink& reference) {
    std::vector<PlanPtr> plans;
    try {
        plans = plansOf(check);
    } catch (const InputError& error) {
        std::cout << "  " << check.title << ": not checked, since " << error.problem() << '\n';
        return true;
    }
    const Numbers losses = lossesOf(plans, link);
    const bool repeats = lossesOf(plans, link) == losses;
    const double difference = largestDifference(losses, lossesOf(plans, reference));
    const bool passed = repeats && difference <= tolerance;
    std::cout << cat("  ", check.title, passed ? ": ok" : ": FAILED", "; its losses are within ",
                     brief(difference, 2), " of autograd's on the CPU, and ",
                     repeats ? "repeat" : "do not repeat")
              << '\n'
              << std::flush;
    return passed;
}

bool deviceWorks(const std::string& device, const std::string& name, const std::vector<Check>& checks,
                 LocalLink& reference) {
    std::cout << '\n' << device << ": " << name << '\n';
    try {
        LocalLink link({device});
        return std::ranges::count_if(
                   checks, [&](const Check& check) { return !passes(check, link, reference); }) == 0;
    } catch (const InputError& error) {
        std::cout << "  FAILED: " << error.problem() << '\n';
    } catch (const std::exception& error) {
        std::cout << "  FAILED: " << error.what() << '\n';
    }
    return false;
}

} // namespace

void doctor() {
    const GpuFacts gpus = findGpus();
    std::cout << cat("lrlab ", version, ", protocol ", protocolVersion, "\n", torchVersion(), "\n");
    for (const auto& [whose, cuda] :
         {std::pair("LibTorch's", gpus.torchCudaVersion), {"The driver's", gpus.driverCudaVersion}}) {
        std::cout << (cuda > 0 ? cat(whose, " CUDA is ", cudaVersionText(cuda), "\n") : "");
    }
    LocalLink reference({"cpu", 1, Stepping::Autograd});
    const SampleText text;
    const std::vector<Check> checks = checksOn(text);
    Strings failed;
    if (!deviceWorks("cpu", counted(std::thread::hardware_concurrency(), "thread"), checks, reference)) {
        failed.emplace_back("cpu");
    }
    for (std::size_t i = 0; i < gpus.cardNames.size(); ++i) {
        if (!deviceWorks(cat("cuda:", i), gpus.cardNames[i], checks, reference)) {
            failed.push_back(cat("cuda:", i));
        }
    }
    if (gpus.cardNames.empty()) {
        std::cout << "\ncuda: none, since " << whyNoCuda(gpus) << '\n';
    }
    if (!failed.empty()) {
        throw std::runtime_error("the checks failed on " + join(failed, ", "));
    }
}

} // namespace lrlab::cli
