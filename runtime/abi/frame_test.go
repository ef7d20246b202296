package abi

import (
	"encoding/binary"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestFramesSurviveEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	inline := 0
	for range 2000 {
		want := Frame{Words: random.IntN(1 << random.IntN(9))}
		for slot := range want.Words {
			if random.IntN(3) == 0 {
				want.Slots = append(want.Slots, slot)
			}
		}
		if random.IntN(2) == 0 {
			want.Registers = uint16(random.IntN(1 << R14))
		}
		if random.IntN(4) == 0 {
			want.Handler = random.Int32N(2000) - 1000
		}
		text := want.AppendLong(nil)
		returnAddress := len(text)
		immediate, ok := want.Inline()
		if ok {
			inline++
		} else {
			immediate = LongImmediate(-returnAddress)
		}
		text = binary.LittleEndian.AppendUint32(append(text, DescriptorOpcode), immediate)
		if got := DecodeFrame(text, returnAddress); !reflect.DeepEqual(got, want) {
			t.Fatalf("decoded %+v, want %+v", got, want)
		}
	}
	if inline < 500 {
		t.Errorf("only %d frames were inline", inline)
	}
}
