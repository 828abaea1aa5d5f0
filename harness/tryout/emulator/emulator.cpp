#include "emulator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace emulator {
namespace {

using Word = std::uint64_t;

// With its sign, if it has one.
Word extended(Word word, Scalar type) {
  const unsigned spare = 64 - type.bits;
  return type.kind == 's' ? static_cast<std::int64_t>(word << spare) >> spare
                          : word << spare >> spare;
}

double real_of(Word word, Scalar type) {
  return type.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(word))
                         : std::bit_cast<double>(word);
}

Word word_of(double real, Scalar type) {
  return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(real))
                         : std::bit_cast<Word>(real);
}

template <typename T>
bool compared(const std::string& mode, T a, T b) {
  if (mode[0] == 'e' || mode[0] == 'n') return (a == b) == (mode[0] == 'e');
  return (mode[0] == 'l' ? a < b : a > b) || (mode[1] == 'e' && a == b);
}

Word real_result(const Instruction& each, Op op, double a, double b, double c) {
  switch (op) {
    case Op::add:
      return word_of(a + b, each.type);
    case Op::sub:
      return word_of(a - b, each.type);
    case Op::mul:
      return word_of(a * b, each.type);
    case Op::mad:
      return word_of(std::fma(a, b, c), each.type);
    case Op::max:
      return word_of(std::fmax(a, b), each.type);
    case Op::setp:
      return compared(each.mode, a, b) ? 1 : 0;
    default:
      throw std::runtime_error("the emulator does not know this operation on floats");
  }
}

template <typename T>
Word integer_result(const Instruction& each, Op op, T a, T b, Word c) {
  const Word product = static_cast<Word>(a) * static_cast<Word>(b);
  switch (op) {
    case Op::add:
      return static_cast<Word>(a) + b;
    case Op::sub:
      return static_cast<Word>(a) - b;
    case Op::mul:
      return each.mode == "hi" ? product >> 32U : product;
    case Op::mad:
      return product + c;
    case Op::div:
      return b == 0 ? 0 : a / b;
    case Op::rem:
      return b == 0 ? 0 : a % b;
    case Op::min:
      return std::min(a, b);
    case Op::max:
      return std::max(a, b);
    case Op::neg:
      return -static_cast<Word>(a);
    case Op::shl:
      return static_cast<Word>(a) << (b & 63);
    case Op::shr:
      return a >> (b & 63);
    case Op::bit_and:
      return a & b;
    case Op::bit_or:
      return a | b;
    case Op::bit_xor:
      return a ^ b;
    case Op::bit_not:
      return ~a;
    case Op::setp:
      return compared(each.mode, a, b) ? 1 : 0;
    default:
      throw std::runtime_error("the emulator does not know this operation on integers");
  }
}

Word result(const Instruction& each, Op op, Word a, Word b, Word c) {
  const Scalar type = each.type;
  if (type.kind == 'f')
    return real_result(each, op, real_of(a, type), real_of(b, type), real_of(c, type));
  if (type.kind == 's')
    return integer_result<std::int64_t>(each, op, extended(a, type), extended(b, type), c);
  return integer_result<Word>(each, op, extended(a, type), extended(b, type), c);
}

Word converted(Word word, Scalar from, Scalar to) {
  if (from.kind != 'f' && to.kind != 'f') return extended(word, from);
  const double real = from.kind == 'f'
                          ? real_of(word, from)
                          : static_cast<double>(static_cast<std::int64_t>(extended(word, from)));
  return to.kind == 'f' ? word_of(real, to) : static_cast<std::int64_t>(real);
}

class Block {
 public:
  Block(const Kernel& kernel, const Launch& launch)
      : kernel_(kernel),
        launch_(launch),
        threads_(launch.block),
        parameters_(kernel.parameter_bytes.size()) {
    for (std::size_t at = 0; at < parameters_.size(); ++at)
      std::memcpy(&parameters_[at], launch.arguments[at], kernel.parameter_bytes[at]);
  }

  void run(Word index) {
    shared_.assign(kernel_.static_shared_bytes + launch_.shared_bytes, std::byte{0xff});
    for (Word lane = 0; lane < threads_.size(); ++lane) {
      Thread& thread = threads_[lane];
      thread.registers = kernel_.registers;
      std::ranges::copy(std::initializer_list<Word>{lane, launch_.block, index, launch_.grid},
                        thread.registers.begin() + thread_x);
      thread.next = 0;
    }
    for (bool alive = true; alive;) {
      bool moved = false;
      for (Thread& thread : threads_) moved |= advance(thread);
      if (!moved) alive = release(Op::shfl) || release(Op::bar);
    }
  }

 private:
  struct Thread {
    std::vector<Word> registers;
    std::size_t next = 0;
  };

  // False if it was waiting already.
  bool advance(Thread& thread) {
    for (bool moved = false;; moved = true) {
      const Instruction& each = kernel_.code[thread.next];
      const bool applies = ((thread.registers[each.guard] & 1U) != 0) == each.guard_is;
      if (applies && (each.op == Op::bar || each.op == Op::shfl || each.op == Op::ret))
        return moved;
      ++thread.next;
      if (applies) execute(each, thread);
      if (each.yields) return true;
    }
  }

  bool release(Op op) {
    std::vector<std::pair<Word, Word>> waiting;  // each thread, and what a shuffle gives it
    for (Word lane = 0; lane < threads_.size(); ++lane) {
      const Instruction& each = kernel_.code[threads_[lane].next];
      if (each.op == op) waiting.emplace_back(lane, op == Op::shfl ? shuffled(each, lane) : 0);
    }
    for (const auto& [lane, word] : waiting) {
      const Instruction& each = kernel_.code[threads_[lane].next++];
      if (op == Op::shfl) threads_[lane].registers[each.operands[0]] = word;
    }
    return !waiting.empty();
  }

  [[nodiscard]] Word shuffled(const Instruction& each, Word lane) const {
    const Word step = threads_[lane].registers[each.operands[3]];
    const Word other = each.mode == "down"   ? lane + step
                       : each.mode == "bfly" ? lane ^ step
                                             : lane / 32 * 32 + step;
    return threads_[other / 32 == lane / 32 && other < threads_.size() ? other : lane]
        .registers[each.operands[2]];
  }

  std::byte* place(const Instruction& each, Word address) {
    if (each.mode == "param") return reinterpret_cast<std::byte*>(parameters_.data()) + address;
    if (each.mode != "shared") return launch_.memory_at(address);
    if (static_cast<std::uint32_t>(address) >= shared_.size()) throw IllegalAddress();
    return &shared_[static_cast<std::uint32_t>(address)];
  }

  void access(const Instruction& each, std::vector<Word>& registers) {
    const std::size_t bytes = each.type.bits / 8;
    std::byte* memory = place(each, registers[each.operands.back()] + each.offset);
    for (std::size_t at = 0; at + 1 < each.operands.size(); ++at, memory += bytes) {
      Word& own = registers[each.operands[at]];
      if (each.op == Op::st) {
        std::memcpy(memory, &own, bytes);
        continue;
      }
      std::memcpy(&own, memory, bytes);
      own = extended(own, each.type);
      if (each.op != Op::atom) continue;
      const Word sum = result(each, Op::add, own, registers[each.operands[1]], 0);
      std::memcpy(memory, &sum, bytes);
      return;
    }
  }

  void execute(const Instruction& each, Thread& thread) {
    std::vector<Word>& registers = thread.registers;
    const auto in = [&](std::size_t at) {
      return at < each.operands.size() ? registers[each.operands[at]] : 0;
    };
    const auto give = [&](Word word) { registers[each.operands[0]] = word; };
    switch (each.op) {
      case Op::nothing:
        return;
      case Op::bra:
        thread.next = each.offset;
        return;
      case Op::ld:
      case Op::st:
      case Op::atom:
        return access(each, registers);
      case Op::mov:
        return give(in(1));
      case Op::cvt:
        return give(converted(in(1), each.source_type, each.type));
      case Op::selp:
        return give((in(3) & 1U) != 0 ? in(1) : in(2));
      case Op::bfi: {
        const Word mask = ((Word{1} << in(4)) - 1) << in(3);
        return give((in(2) & ~mask) | (in(1) << in(3) & mask));
      }
      default:
        return give(result(each, each.op, in(1), in(2), in(3)));
    }
  }

  const Kernel& kernel_;
  const Launch& launch_;
  std::vector<Thread> threads_;
  std::vector<Word> parameters_;
  std::vector<std::byte> shared_;
};

}  // namespace

void run(const Kernel& kernel, const Launch& launch) {
  Block block(kernel, launch);
  for (Word index = 0; index < launch.grid; ++index) block.run(index);
}

}  // namespace emulator
