#include "core/logs/news_text.h"

#include "core/base/base64.h"
#include "core/base/input_error.h"
#include "core/base/json_values.h"
#include "core/data/data_file.h"

#include <zlib.h>

#include <cstring>

namespace lrlab {
namespace {

constexpr int newsFormat = 1;
constexpr std::size_t pointBytes = 28;

/// Hands over each field of each point, a field at a time, since like beside like deflates best.
template <class Points, class Visit> void forEachField(Points& points, const Visit& visit) {
    const auto visitAll = [&](auto field) {
        for (auto& point : points) {
            visit(point.*field);
        }
    };
    visitAll(&LogPoint::series);
    visitAll(&LogPoint::step);
    visitAll(&LogPoint::value);
    visitAll(&LogPoint::time);
}

std::string packed(const std::vector<LogPoint>& points) {
    std::vector<Bytef> plain(points.size() * pointBytes);
    std::size_t used = 0;
    forEachField(points, [&](const auto& field) {
        std::memcpy(plain.data() + used, &field, sizeof field);
        used += sizeof field;
    });
    uLongf size = compressBound(plain.size());
    std::string deflated(size, '\0');
    compress2(reinterpret_cast<Bytef*>(deflated.data()), &size, plain.data(), plain.size(), Z_BEST_SPEED);
    deflated.resize(size);
    return toBase64(deflated);
}

std::vector<LogPoint> unpacked(const Json& json) {
    const std::string deflated = fromBase64(json.at("points").get<std::string>());
    const auto most = static_cast<Step>(bestDeflateRatio * static_cast<double>(deflated.size()) / pointBytes);
    const auto count =
        static_cast<std::size_t>(wire::whole(json, "count", 0, std::min(most, limits::logPoints)));
    std::vector<Bytef> plain(count * pointBytes);
    uLongf size = plain.size();
    if (uncompress(plain.data(), &size, reinterpret_cast<const Bytef*>(deflated.data()), deflated.size()) !=
            Z_OK ||
        size != plain.size()) {
        throw InputError("points", "they are damaged");
    }
    std::vector<LogPoint> points(count);
    std::size_t used = 0;
    forEachField(points, [&](auto& field) {
        std::memcpy(&field, plain.data() + used, sizeof field);
        used += sizeof field;
    });
    return points;
}

} // namespace

Json jsonOf(const LogNews& news) {
    Json json{{"lrlab_log", newsFormat}};
    for (const ListedRun& run : news.runs) {
        json["runs"].push_back({{"name", run.name}, {"format", run.format}, {"written_at", run.writtenAt}});
    }
    if (!news.failure.empty()) {
        json["failure"] = news.failure;
    }
    if (json.size() > 1) {
        return json;
    }
    const LogFacts& facts = news.facts;
    json.update({{"starts_over", news.startsOver},
                 {"format", facts.format},
                 {"title", facts.title},
                 {"run", facts.run},
                 {"counts_epochs", facts.countsEpochs},
                 {"length", facts.length},
                 {"has_ended", facts.hasEnded},
                 {"checkpoints", facts.checkpoints},
                 {"successor", facts.successor},
                 {"notices", facts.notices},
                 {"share", news.share},
                 {"age", news.age},
                 {"last_written_at", wire::fromNumber(news.lastWrittenAt)},
                 {"names", news.names},
                 {"count", news.points.size()},
                 {"points", packed(news.points)}});
    return json;
}

LogNews newsOf(const Json& json) {
    requireFormat(json, "lrlab_log", newsFormat, "a log as lrlab hands it over");
    LogNews news{.failure = json.value("failure", "")};
    for (const Json& run : json.value("runs", Json::array())) {
        news.runs.push_back({run.at("name"), run.at("format"), run.at("written_at")});
    }
    if (!news.failure.empty() || !news.runs.empty()) {
        return news;
    }
    return {.startsOver = json.at("starts_over"),
            .names = json.at("names"),
            .points = unpacked(json),
            .facts = {.format = json.at("format"),
                      .title = json.at("title"),
                      .run = json.at("run"),
                      .countsEpochs = json.at("counts_epochs"),
                      .length = wire::whole(json, "length", 0, limits::scheduleSteps),
                      .hasEnded = json.at("has_ended"),
                      .checkpoints = json.at("checkpoints"),
                      .successor = json.value("successor", ""),
                      .notices = json.at("notices")},
            .share = json.at("share"),
            .age = json.at("age"),
            .lastWrittenAt = wire::toNumber(json.at("last_written_at"))};
}

} // namespace lrlab
