// Before Qt, whose `slots` is a name in Torch.
#include <ATen/ops/arange.h>

#include "core/base/input_error.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/engine/dataset.h"
#include "tests/support/training.h"

#include <atomic>
#include <thread>

using namespace lrlab;
using namespace lrlab::test;
using namespace std::chrono_literals;

namespace {

/// One kind of pass over the files of the source below, which lasts for as long as it is shut.
struct Gate {
    std::atomic<bool> shut = false;
    std::atomic<int> begun = 0;
    std::atomic<int> stopped = 0;

    void pass(const Watch& watch) {
        ++begun;
        try {
            for (; shut; std::this_thread::sleep_for(1ms)) {
                watch(0.5);
            }
        } catch (const std::exception&) {
            ++stopped;
            throw;
        }
    }

    void reset() {
        shut = false;
        begun = stopped = 0;
    }
};

Gate inspecting;
Gate loading;
constexpr std::int64_t rowCount = 64;

/// Its rows have the length of its file as their target.
const DataSource gatedSource{
    {.name = "gated", .fields = ownDataFields("", {})},
    describeByInspecting,
    [](const Spec& spec, const Watch& watch) {
        loading.pass(watch);
        const auto length = static_cast<float>(std::filesystem::file_size(spec.text("path")));
        if (contentsOf(QString::fromStdString(spec.text("path"))) == "damaged") {
            throw InputError("path", "the file is damaged");
        }
        return LoadedData{
            {std::vector<float>(2 * rowCount), {}, std::vector<float>(rowCount, length)}, {}, {1}};
    },
    [](const Spec&, const Watch& watch) {
        inspecting.pass(watch);
        return Inspection{.info = {rowCount, 0, {2}, 1, Targets::Numbers}};
    }};

/// An engine, and all that it has said.
struct Session {
    explicit Session(const EngineOptions& options = oneCore)
        : engine(options, [this](Event event) { events.push_back(std::move(event)); }) {}

    template <class Kind> std::vector<Kind> all(RunId run) const {
        std::vector<Kind> found;
        for (const Event& event : events) {
            if (std::holds_alternative<Kind>(event) && runOf(event) == run) {
                found.push_back(std::get<Kind>(event));
            }
        }
        return found;
    }

    void workUntil(const std::function<bool()>& done) {
        while (!done()) {
            if (!engine.work()) {
                throw std::runtime_error("the engine went idle");
            }
        }
    }

    template <class Kind> Kind next(RunId run) {
        const std::size_t before = all<Kind>(run).size();
        workUntil([&] { return all<Kind>(run).size() > before; });
        return all<Kind>(run).back();
    }

    void finish() {
        while (engine.work()) {
        }
    }

    std::vector<std::unique_ptr<Run>> start(const std::vector<PlanPtr>& plans,
                                            const RunOptions& options = {}) {
        std::vector<std::unique_ptr<Run>> runs;
        std::vector<Run*> pointers;
        runs.reserve(plans.size());
        pointers.reserve(plans.size());
        for (const PlanPtr& plan : plans) {
            runs.push_back(std::make_unique<Run>(
                plan, [this](const Request& request) { engine.receive(request); }, options));
            pointers.push_back(runs.back().get());
        }
        Run::startTogether(pointers);
        return runs;
    }

    RunId start(const PlanPtr& plan, const RunOptions& options = {}) {
        return start(std::vector{plan}, options).front()->id();
    }

    std::vector<Event> events;
    Engine engine;
};

} // namespace

/// How the engine waits for the user's own data.
class LoadingTest : public QObject {
    Q_OBJECT

    Scratch files_;
    int count_ = 0;

    /// On a file that nothing has read. Planning reads none either.
    PlanPtr newPlan(const QByteArray& contents = "x") {
        Project project = planOf(cat(R"("steps": 20, "lr": 0.01, )", spiralsTask))->project;
        project.data =
            Spec(gatedSource, {{"path", files_.write(QString::number(++count_), contents).toStdString()}});
        project.described = Description{{rowCount, 0, {2}, 1, Targets::Numbers}};
        return makePlan(project);
    }

private slots:
    void init() {
        inspecting.reset();
        loading.reset();
    }

    void otherRunsTrainWhileOneWaitsAndHearsOfItsProgress() {
        Session session;
        inspecting.shut = loading.shut = true;
        const RunId waiting = session.start(newPlan());
        const RunId other = session.start(planOf(cat(R"("steps": 50, "lr": 0.1, )", spiralsTask)));
        QVERIFY(session.next<event::Ended>(other).status == RunStatus::Finished);
        const auto shareAbove = [&](double passed) {
            session.workUntil([&] { return session.next<event::Loading>(waiting).share > passed; });
            return session.all<event::Loading>(waiting).back().share;
        };
        // Each pass waits at its middle, and the first ends with a tenth for the checksum.
        const double first = shareAbove(0);
        inspecting.shut = false;
        const double second = shareAbove(0.5);
        QVERIFY(session.all<event::Metrics>(waiting).empty());
        loading.shut = false;
        // Its table was sent while it waited.
        QVERIFY(session.next<event::Ended>(waiting).status == RunStatus::Finished);
        QVERIFY(session.all<event::Loading>(other).empty());
        QCOMPARE(first, 0.225);
        // The second pass goes on from the last share that the first told.
        double handedOver = 0;
        for (const event::Loading& told : session.all<event::Loading>(waiting)) {
            handedOver = told.share <= 0.5 ? told.share : handedOver;
        }
        QCOMPARE(second, (handedOver + 1) / 2);
    }

    void waitingSleepsAndReportsAtMostTenTimesASecond() {
        Session session;
        loading.shut = true;
        const auto start = std::chrono::steady_clock::now();
        const RunId run = session.start(newPlan());
        int turns = 0;
        session.workUntil([&] { return ++turns > 0 && session.all<event::Loading>(run).size() == 3; });
        const auto taken = std::chrono::steady_clock::now() - start;
        QVERIFY(taken >= 300ms);
        QVERIFY(turns < taken / 4ms);
    }

    void aCancelIsAnsweredAtOnceAndStopsTheReading_data() {
        QTest::addColumn<QString>("asked");
        for (const char* asked : {"describe", "inspect", "start", "start, loading"}) {
            QTest::newRow(asked) << asked;
        }
    }

    void aCancelIsAnsweredAtOnceAndStopsTheReading() {
        QFETCH(QString, asked);
        Session session;
        Gate& gate = asked.endsWith("loading") ? loading : inspecting;
        gate.shut = true;
        const PlanPtr plan = newPlan();
        const RunId run = asked.startsWith("start") ? session.start(plan, withEverything()) : newRunId();
        if (asked == "describe") {
            session.engine.receive(request::Describe{run, *plan->task});
        } else if (asked == "inspect") {
            session.engine.receive(request::Inspect{run, *plan->task->data});
        }
        session.workUntil([&] { return gate.begun == 1; });
        session.engine.receive(request::Cancel{run});
        QVERIFY(session.all<event::Ended>(run).at(0).status == RunStatus::Stopped);
        const std::size_t said = session.events.size();
        session.finish();
        QCOMPARE(gate.stopped, 1);
        QCOMPARE(session.events.size(), said);

        gate.shut = false;
        const RunId again = session.start(plan);
        QVERIFY(session.next<event::Ended>(again).status == RunStatus::Finished);
    }

    void anEngineThatIsDestroyedStopsItsReadings() {
        loading.shut = true;
        {
            Session session;
            session.start(newPlan());
            session.workUntil([&] { return loading.begun == 1; });
        }
        QCOMPARE(loading.stopped, 1);
    }

    void runsShareAReadingAndStillStartAsOneStack() {
        int replays = 0;
        Session session({"cpu", 1, Stepping::Tensors, [&](const std::function<void()>& work) {
                             return [&replays, play = recordOperations(work)] {
                                 ++replays;
                                 play();
                             };
                         }});
        loading.shut = true;
        const PlanPtr plan = newPlan();
        const auto runs = session.start({plan, plan, plan});
        session.workUntil([&] { return loading.begun == 1; });
        runs[1]->stop();
        loading.shut = false;
        session.finish();
        for (const std::size_t i : {0, 2}) {
            QVERIFY(session.all<event::Ended>(runs[i]->id()).at(0).status == RunStatus::Finished);
        }
        QCOMPARE(replays, 20 - 2);
        QCOMPARE(inspecting.begun + loading.begun, 2);
    }

    void aPauseAndAStopBeforeTheFirstStepWaitWithTheRun() {
        Session session;
        loading.shut = true;
        const PlanPtr plan = newPlan();
        const RunId paused = session.start(plan);
        session.engine.receive(request::Pause{paused});
        const RunId forItsFiles = session.start(plan, withEverything({.stopAt = 0}));
        loading.shut = false;
        session.finish();
        QVERIFY(session.all<event::Metrics>(paused).empty());
        QCOMPARE(session.all<FilePiece>(forItsFiles).size(), 2);
        session.engine.receive(request::Pause{paused, false});
        QVERIFY(session.next<event::Ended>(paused).status == RunStatus::Finished);
    }

    void dataIsLoadedAgainOnlyWhenItsFileChanges() {
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            init();
            Session session(engine);
            const PlanPtr plan = newPlan();
            const auto firstLoss = [&] {
                const RunId run = session.start(plan);
                session.finish();
                return session.all<event::Metrics>(run).at(0).loss.front();
            };
            const double before = firstLoss();
            QCOMPARE(firstLoss(), before);
            QCOMPARE(loading.begun, 1);
            files_.write(QString::number(count_), QByteArray(100, 'x'));
            QVERIFY(before < 10 && firstLoss() > 9000);
            QCOMPARE(loading.begun, 2);
        }
    }

    void loadedDataDoesNotQueueBehindAnotherReading() {
        Session session;
        const PlanPtr plan = newPlan();
        session.start(plan);
        session.finish();
        inspecting.shut = true;
        const RunId question = newRunId();
        session.engine.receive(request::Inspect{question, *newPlan()->task->data});
        QVERIFY(session.next<event::Ended>(session.start(plan)).status == RunStatus::Finished);
        inspecting.shut = false;
        QCOMPARE(session.next<event::Inspected>(question).inspection->info.trainingRows, rowCount);
    }

    void aReadingThatFailsEndsEachRunThatWaited() {
        Session session;
        const PlanPtr plan = newPlan("damaged");
        const auto runs = session.start({plan, plan});
        session.finish();
        for (const auto& run : runs) {
            const event::Failed failure = session.all<event::Failed>(run->id()).at(0);
            QVERIFY(failure.badInput);
            QCOMPARE(failure.text(), "data.path: the file is damaged");
        }
    }

    void rowsThatDoNotFitTheirDescriptionAreRefused() {
        const Spec data = *newPlan()->task->data;
        for (const DataInfo& info :
             {DataInfo{rowCount + 1, 0, {2}, 1, Targets::Numbers},
              DataInfo{rowCount, 0, {2}, 2, Targets::Numbers}, DataInfo{rowCount, 0, {2}, 2}}) {
            VERIFY_CONTAINS(refusalOf([&] { readRows(data, info); }), "changed while they were read");
        }
    }

    void columnsAreStandardisedSoundlyAndInPlace() {
        static const float* given = nullptr;
        const DataSource source{
            {.name = "columns", .fields = dataFields({})}, nullptr, [](const Spec&, const Watch&) {
                std::vector<float> inputs{1e6F - 1, 0.1F,     1e-30F, 1e6F + 1, 0.1F,
                                          1e-30F,   1e6F + 1, 0.1F,   4e-30F};
                given = inputs.data();
                LoadedData data;
                data.training = {std::move(inputs), {0, 1, 0}};
                return data;
            }};
        const DataInfo info{3, 0, {3}, 2};
        const Dataset data(readRows(Spec(source), info), info, c10::kCPU);
        const at::Tensor inputs = data.training.inputs(at::arange(3));
        const Numbers got(inputs.data_ptr<float>(), inputs.data_ptr<float>() + 9);
        const double half = std::sqrt(0.5);
        QCOMPARE(difference(got, {-2 * half, 0, -half, half, 0, -half, half, 0, 2 * half}, 1e-6), "");
        QVERIFY(Numbers(given, given + 9) == got);
    }
};

LRLAB_SUITE(LoadingTest)
#include "loading_test.moc"
