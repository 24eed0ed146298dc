#include "core/store/run_folder.h"

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/project/project_file.h"

#include <unistd.h>

#include <fstream>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* projectName = "project.json";
constexpr const char* metricsName = "metrics.csv";
constexpr const char* weightsName = "weights.safetensors";
constexpr std::array recordedChannels{Channel::Lr, Channel::Momentum};

bool holdsRun(const fs::path& folder) {
    std::string header;
    std::getline(std::ifstream(folder / metricsName), header);
    return header.starts_with("step,loss,") && header.find("lr/") != std::string::npos;
}

void writeHeader(std::ostream& out, const Plan& plan, const RunRecord& record) {
    out << "step,loss";
    for (const auto& [name, values] : record.extras) {
        out << ',' << csvText(name);
    }
    for (const Channel channel : recordedChannels) {
        for (const GroupPlan& group : plan.groups) {
            out << ',' << csvText(cat(channelName(channel), "/", group.name));
        }
    }
    out << ",val_loss,val_accuracy\n";
}

void writeMetrics(std::ostream& out, const Plan& plan, const RunRecord& record) {
    writeHeader(out, plan, record);
    auto validation = record.validations.begin();
    for (Step step = 0; step < record.steps(); ++step) {
        const auto row = static_cast<std::size_t>(step);
        out << cat(step, ",", record.loss[row]);
        for (const auto& [name, values] : record.extras) {
            out << ',' << (row < values.size() ? exact(values[row]) : "");
        }
        for (const Channel channel : recordedChannels) {
            for (std::size_t group = 0; group < plan.groups.size(); ++group) {
                const auto value = plan.value(group, channel, step);
                out << ',' << (value ? exact(*value) : "");
            }
        }
        if (validation != record.validations.end() && validation->step == step) {
            out << cat(",", validation->loss, ",", validation->accuracy, "\n");
            ++validation;
        } else {
            out << ",,\n";
        }
    }
}

} // namespace

void prepareRunFolder(const fs::path& folder, const Strings& inputs) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error || ::access(folder.c_str(), W_OK) != 0) {
        throw InputError("", cat("cannot write to the folder ", folder.string(), ": ",
                                 error ? error.message() : std::generic_category().message(errno)));
    }
    for (const char* name : {projectName, metricsName, weightsName}) {
        for (const std::string& input : inputs) {
            if (fs::equivalent(folder / name, input, error)) {
                throw InputError(
                    "", cat("this run reads ", input, " and would overwrite it; choose another folder"));
            }
        }
        if (fs::exists(folder / name) && !holdsRun(folder)) {
            throw InputError("", cat(folder.string(), " is not a run's folder and its ", name,
                                     " would be lost; choose another"));
        }
    }
}

void writeRunFolder(const fs::path& folder, const Plan& plan, const RunRecord& record) {
    writeFile(folder / metricsName, [&](std::ostream& out) { writeMetrics(out, plan, record); });
    writeProject(plan.project, folder / projectName);
    if (record.weights.empty()) {
        fs::remove(folder / weightsName);
    } else {
        writeFile(folder / weightsName, record.weights);
    }
}

} // namespace lrlab
