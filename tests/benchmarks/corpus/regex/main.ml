(* Re extracts addresses and dates from mail, redacts it, and applies each user's own filters. *)

let message n =
  let topics = [| "Invoice overdue"; "Re: lunch on Friday?"; "Build 4512 failed"; "Your parcel is on its way" |] in
  Printf.sprintf "From: agent%d@mail%d.example.com Date: 20%02d-%02d-%02d Subject: %s, call +44 20 %04d %04d"
    (n mod 613) (n mod 9) (n mod 25) (1 + (n mod 12)) (1 + (n mod 28)) topics.(n mod 4) (n mod 9973) (n * 7 mod 9973)

let header = Re.Perl.compile_pat {|From: ([\w.]+)@([\w.]+) Date: (\d{4})-(\d\d)-(\d\d)|}
let phone = Re.(compile (seq [ char '+'; rep1 (alt [ digit; char ' ' ]) ]))
let word = Re.Posix.compile_pat ~opts:[ `ICase ] "[a-z]+"

let () =
  let years = ref 0 and words = ref 0 and filtered = ref 0 in
  for n = 1 to 120_000 do
    let text = message n in
    years := !years + int_of_string (Re.Group.get (Re.exec header text) 3);
    words := !words + List.length (Re.matches word (Re.replace_string phone ~by:"[hidden]" text))
  done;
  for user = 1 to 2000 do
    let pattern = Printf.sprintf "*agent%d@*Subject: {Invoice,Build}*" user in
    let filter = Re.compile (Re.Glob.glob ~expand_braces:true pattern) in
    for k = 0 to 3 do
      if Re.execp filter (message (user + (613 * k))) then incr filtered
    done
  done;
  Printf.printf "%d %d %d\n" !years !words !filtered
