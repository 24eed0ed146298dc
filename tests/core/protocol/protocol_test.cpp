#include "core/client/run.h"
#include "core/protocol/wire.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class ProtocolTest : public QObject {
    Q_OBJECT
private slots:
    void requestsSurviveTheWire() {
        std::vector<Request> sent;
        Run run(
            planOf(cat(
                R"("steps": 50, "clip_norm": 2, "seed": 7, "lr": 0.1, "optimizer": {"kind": "adam", "eps": 0.5}, )",
                spiralsTask)),
            [&](Request request) { sent.push_back(std::move(request)); });
        run.start();
        run.setPaused(true);
        run.setPaused(false);
        run.stop();
        QCOMPARE(sent.size(), 5U);
        for (const Request& request : sent) {
            QCOMPARE(encode(decodeRequest(encode(request))), encode(request));
        }
        const RunSetup setup = std::get<request::Start>(decodeRequest(encode(sent.front()))).runs.at(0);
        QCOMPARE(setup.task.seed, 7);
        QVERIFY(setup.task.clipNorm == 2);
        QCOMPARE(setup.groups.at(0).stages.at(0).optimizer.number("eps"), 0.5);
    }

    void numbersThatJsonLacksHaveASpelling() {
        const std::string line = encode(event::Metrics{1, 0, {0.1, qQNaN(), qInf(), -qInf()}});
        VERIFY_CONTAINS(line.c_str(), R"([0.1,"nan","inf","-inf"])");
        const Numbers loss = std::get<event::Metrics>(decodeEvent(line).value()).loss;
        QVERIFY(loss[0] == 0.1 && std::isnan(loss[1]) && loss[2] == qInf() && loss[3] == -qInf());
    }

    void filesTravelWhole() {
        std::string bytes;
        for (int length = 0; length < 300; ++length) {
            QCOMPARE(std::get<FilePiece>(decodeEvent(encode(Event(FilePiece{1, "w", bytes}))).value()).bytes,
                     bytes);
            bytes += static_cast<char>(length);
        }
    }

    void holdsAndKeptCheckpointsSurviveTheWire() {
        const auto passed = [](const Event& event) { return decodeEvent(encode(event)).value(); };
        QCOMPARE(std::get<event::Kept>(passed(event::Kept{3, 64})).step, 64);
        QCOMPARE(std::get<event::Held>(passed(event::Held{3})).run, 3);
        QVERIFY(std::get<event::Notice>(passed(event::Notice{"slow"})).message == "slow");
        QCOMPARE(std::get<request::Hold>(decodeRequest(encode(Request(request::Hold{3, 17})))).step, 17);
        Run(planOf(cat(R"("steps": 99, "lr": 0.1, )", spiralsTask)),
            [](Request request) {
                if (auto* start = std::get_if<request::Start>(&request)) {
                    start->runs[0].resumesAt = 64;
                    start->runs[0].resumesFrom = 7;
                    const RunSetup got = std::get<request::Start>(decodeRequest(encode(request))).runs.at(0);
                    QVERIFY(got.keepsCheckpoints && got.resumesFrom == 7 && got.resumesAt == 64);
                }
            },
            {.keepCheckpoints = true})
            .start();
    }

    void unknownEventsArePassedOverAndNonsenseIsNot() {
        QVERIFY(!decodeEvent(R"({"type": "from the future"})"));
        for (const char* line : {"Welcome!", "[]", "{}", R"({"type": "metrics", "run": 1})",
                                 R"({"type": "hello", "protocol": 2})",
                                 R"({"type": "metrics", "run": 1, "first": 0, "loss": ["x"]})"}) {
            QVERIFY_THROWS_EXCEPTION(ProtocolError, decodeEvent(line));
        }
    }

    void linesAreCutWhereverTheBytesBreak() {
        LineBuffer buffer;
        Strings lines;
        for (const char byte : std::string("one\r\n\ntwo\nthr")) {
            buffer.append({&byte, 1});
            while (const auto line = buffer.next()) {
                lines.push_back(*line);
            }
        }
        QCOMPARE(lines, (Strings{"one", "two"}));
    }

    void anOverlongLineIsReportedOnceAndDropped() {
        LineBuffer buffer;
        buffer.append(std::string(limits::messageBytes + 1, 'x'));
        QVERIFY_THROWS_EXCEPTION(ProtocolError, buffer.next());
        buffer.append("more of it\nnext\n");
        QVERIFY(buffer.next() == "next");
    }

    void aLongScheduleTravelsInWindows() {
        Step sentSteps = 0;
        RunId id = 0;
        Run run(planOf(cat(R"("steps": 10000000, "lr": 0.1, )", spiralsTask)), [&](const Request& request) {
            if (const auto* table = std::get_if<request::Table>(&request)) {
                id = table->run;
                sentSteps = table->first + std::ssize(table->curves.front());
            }
        });
        run.start();
        const Step atFirst = sentSteps;
        QVERIFY(atFirst > 0 && atFirst < 20'000);
        run.receive(event::Metrics{id, 0, Numbers(atFirst, 1.0)});
        QVERIFY(sentSteps > atFirst);

        run.receive(event::Ended{id + 1});
        QVERIFY(!run.done());
        QVERIFY_THROWS_EXCEPTION(ProtocolError, run.receive(event::Metrics{id, 3, {1.0}}));
        QVERIFY_THROWS_EXCEPTION(ProtocolError, run.receive(event::Ended{id, RunStatus::Finished}));
    }
};

LRLAB_SUITE(ProtocolTest)
#include "protocol_test.moc"
