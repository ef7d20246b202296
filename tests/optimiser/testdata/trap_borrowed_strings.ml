(* Bytes may be lent out as a string, and changed once the borrower is done. *)
let first text = Char.code text.[0]
let is_keyword = function "let" -> 1 | "met" -> 2 | _ -> 0

let[@inline never] read_twice buffer =
  let before = first (Bytes.unsafe_to_string buffer) + is_keyword (Bytes.unsafe_to_string buffer) in
  Bytes.set buffer 0 'm';
  (1000 * before) + first (Bytes.unsafe_to_string buffer) + is_keyword (Bytes.unsafe_to_string buffer)

let[@inline never] use_late buffer wanted =
  let before = first (Bytes.unsafe_to_string buffer) in
  Bytes.unsafe_set buffer 0 'z';
  if wanted then before else 0

let[@inline never] read_in_loop buffer =
  let total = ref 0 in
  for i = 0 to 9 do
    Bytes.set buffer 0 (Char.unsafe_chr i);
    total := !total + first (Bytes.unsafe_to_string buffer)
  done;
  !total

let () =
  Probe.show (read_twice (Bytes.of_string "let"));
  Probe.show (use_late (Bytes.of_string "let") true);
  Probe.show (read_in_loop (Bytes.of_string "let"))
