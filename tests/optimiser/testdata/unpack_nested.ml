(* A function that is not inlined returns blocks within blocks in registers, beside constants and values it was given. *)
(* needs: unpack-calls *)
(* words: 0 *)
module Scan = struct
  let[@inline never] number text at =
    if at >= String.length text then Error "end of input"
    else if text.[at] = '-' then Error "negative"
    else Ok (float_of_int (Char.code text.[at]) /. 2., at + 1)

  let[@inline never] better best n = match best with Some (score, _) when score >= 0 -> best | _ -> Some (-n, n)
end

let text = String.init 100 (fun i -> if i mod 7 = 0 then '-' else 'x')
let settled = Sys.opaque_identity (Some (1, 2))

let () =
  Probe.measure (fun n ->
      let sum = ref 0 in
      for i = 1 to n do
        match Scan.number text (i mod 110) with
        | Ok (x, next) -> sum := !sum + int_of_float x + next
        | Error why -> sum := !sum + String.length why
      done;
      !sum);
  Probe.measure (fun n ->
      let sum = ref 0 in
      for i = 1 to n do
        match Scan.better (if i land 1 = 0 then settled else None) i with Some (a, b) -> sum := !sum + a + (2 * b) | None -> ()
      done;
      !sum);
  Probe.show (Bool.to_int (Scan.better settled 3 == settled && Scan.number text 0 == Scan.number text 7))

let[@inline never] parity n = if n land 1 = 0 then `Even (n / 2) else `Odd (n / 2, n)
let[@inline never] digits n = if n = 0 then (0, 0, 0) else (n / 100, n / 10 mod 10, n mod 10)

let () =
  Probe.measure (fun n ->
      let sum = ref 0 in
      for i = 1 to n do
        let a, b, c = digits (i mod 500) in
        sum := !sum + a + b + c + match parity i with `Even half -> half | `Odd (half, whole) -> whole - half
      done;
      !sum)
