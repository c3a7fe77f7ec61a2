/* Registers the C tests with googletest, once for each device, and holds the state of the one that is running.
 *
 * HIPAR_TEST_DEVICES narrows the run to a list such as "host,check:64,nvidia"; "none" stands for the tests that need
 * no device. The exit status is 77 when nothing ran. */
#include <csetjmp>
#include <cstdarg>
#include <cstdlib>
#include <gtest/gtest.h>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#undef TEST
#undef FAIL
#include "test.h"

namespace {

struct Case {
    const char *suite, *name, *file;
    int line;
    const char *devices;
    void (*plain)();
    void (*on_device)(hp_queue *, const char *);
};

struct Device {
    std::string name, absence; /* `absence` says why its tests are skipped */
};

std::vector<Case> &cases()
{
    static std::vector<Case> all;
    return all;
}

thread_local std::jmp_buf *way_out;
std::vector<std::pair<void (*)(void *), void *>> cleanups;
std::mt19937_64 generator;
char context[8192];

const char *setting(const char *name, const char *otherwise)
{
    const char *value = std::getenv(name);
    return value && *value ? value : otherwise;
}

/* "check" names "check:32" too. */
bool names(const std::string &list, const std::string &device)
{
    std::istringstream items(list);
    for (std::string item; std::getline(items, item, ',');)
        if (item == device || device.rfind(item + ":", 0) == 0)
            return true;
    return false;
}

hp_status open_queue(const char *device, hp_queue **queue)
{
    setenv("HIPAR_DEVICE", device, 1);
    return hp_queue_create(nullptr, queue);
}

std::vector<Device> find_devices(const std::string &wanted)
{
    const char *no_check = TEST_HAVE_CHECK ? "" : "this build has no check device";
    std::vector<Device> devices = {{"host", ""}, {"check:32", no_check}, {"check:64", no_check}};
    for (const std::string vendor : {"amd", "nvidia"}) {
        for (int index = 0; wanted.find(vendor) != std::string::npos; index++) {
            const std::string name = vendor + ":" + std::to_string(index);
            hp_queue *queue = nullptr;
            if (open_queue(name.c_str(), &queue) != HP_OK) {
                if (index == 0)
                    devices.push_back({name, hp_last_error()});
                break;
            }
            hp_queue_destroy(queue);
            devices.push_back({name, ""});
        }
    }
    unsetenv("HIPAR_DEVICE");
    return devices;
}

void destroy_queue(void *queue)
{
    hp_queue_destroy(static_cast<hp_queue *>(queue));
    unsetenv("HIPAR_DEVICE");
}

/* Holds nothing with a destructor, since a check jumps back here. */
void run(const Case &test, const Device &device)
{
    std::jmp_buf here;
    way_out = &here;
    if (setjmp(here) == 0) {
        if (test.plain) {
            test.plain();
        } else {
            hp_queue *queue = nullptr;
            if (!device.absence.empty())
                test_skip(test.file, test.line, "%s", device.absence.c_str());
            CHECK_OK(open_queue(device.name.c_str(), &queue));
            test_defer(destroy_queue, queue);
            test.on_device(queue, device.name.c_str());
        }
    }
    way_out = nullptr;
}

class Runner : public testing::Test {
  public:
    Runner(const Case &test, Device device) : test_(test), device_(std::move(device))
    {
    }

    void TestBody() override
    {
        const std::string seed = std::string(setting("HIPAR_TEST_SEED", "0")) + test_.suite + test_.name;
        std::seed_seq sequence(seed.begin(), seed.end());
        generator.seed(sequence);
        context[0] = '\0';
        run(test_, device_);
        for (; !cleanups.empty(); cleanups.pop_back())
            cleanups.back().first(cleanups.back().second);
    }

  private:
    Case test_;
    Device device_;
};

void add(const Case &test, const Device &device)
{
    std::string name = test.name + (test.plain ? "" : "/" + device.name);
    if (const size_t colon = name.find(':'); colon != std::string::npos)
        name.erase(colon, 1); /* it separates the patterns of a filter */
    testing::RegisterTest(test.suite, name.c_str(), nullptr, nullptr, test.file, test.line,
                          [=]() -> testing::Test * { return new Runner(test, device); });
}

__attribute__((format(printf, 4, 0))) void report(const char *file, int line, testing::TestPartResult::Type kind,
                                                  const char *format, va_list arguments)
{
    char text[16384];
    std::vsnprintf(text, sizeof text, format, arguments);
    GTEST_MESSAGE_AT_(file, line, text, kind) << context;
}

void leave()
{
    if (way_out)
        std::longjmp(*way_out, 1);
}

} // namespace

void test_register(const char *suite, const char *name, const char *file, int line, const char *devices,
                   void (*plain)(), void (*on_device)(hp_queue *, const char *))
{
    cases().push_back({suite, name, file, line, devices, plain, on_device});
}

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(file, line, testing::TestPartResult::kFatalFailure, format, arguments);
    va_end(arguments);
    leave();
}

void test_skip(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(file, line, testing::TestPartResult::kSkip, format, arguments);
    va_end(arguments);
    leave();
}

void test_context(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

void test_defer(void (*cleanup)(void *), void *argument)
{
    cleanups.emplace_back(cleanup, argument);
}

uint64_t test_random()
{
    return generator();
}

int main(int argc, char **argv)
{
    testing::InitGoogleTest(&argc, argv);
    /* ctest starts a process for each test, and passes the list this way so that none of them wakes a GPU. */
    const std::string narrowed = setting("HIPAR_TEST_DEVICES", "none,host,check,amd,nvidia");
    const std::string wanted = argc > 1 ? argv[1] : narrowed;
    const auto chosen = [&](const std::string &name) { return names(wanted, name) && names(narrowed, name); };
    const std::vector<Device> devices = find_devices(wanted);
    for (const Case &test : cases()) {
        if (test.plain && chosen("none"))
            add(test, {});
        for (const Device &device : devices)
            if (!test.plain && names(test.devices, device.name) && chosen(device.name))
                add(test, device);
    }
    const int status = RUN_ALL_TESTS();
    const bool ran = testing::UnitTest::GetInstance()->successful_test_count() > 0;
    return status != 0 || ran || testing::GTEST_FLAG(list_tests) ? status : 77;
}
