(* They stay unboxed through calls and returns that are not inlined, behind an abstract type. *)
(* needs: unbox-calls imports *)
(* words: 0 *)
module Lib : sig
  type celsius

  val of_int : int -> celsius
  val blend : celsius -> celsius -> celsius
  val round : celsius -> int
  val mix64 : int64 -> int64
  val mix32 : int32 -> int32
  val mix_native : nativeint -> nativeint
end = struct
  type celsius = float

  let[@inline never] of_int n = float_of_int n /. 10.
  let[@inline never] blend a b = (0.9 *. a) +. (0.1 *. b)
  let[@inline never] round t = int_of_float (t +. 0.5)
  let[@inline never] mix64 n = Int64.(add (mul n 6364136223846793005L) 1L)
  let[@inline never] mix32 n = Int32.(add (mul n 1664525l) 1l)
  let[@inline never] mix_native n = Nativeint.(add (mul n 69069n) 1n)
end

let run n =
  let t = ref (Lib.of_int 0) and a = ref 0L and b = ref 0l and c = ref 0n in
  for i = 1 to n do
    t := Lib.blend !t (Lib.of_int i);
    a := Lib.mix64 !a;
    b := Lib.mix32 !b;
    c := Lib.mix_native !c
  done;
  Lib.round !t + Int64.to_int !a + Int32.to_int !b + Nativeint.to_int !c

let () = Probe.measure run
